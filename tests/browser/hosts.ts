// Servers that tests start on free ports of the loopback address.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";

/** A running server. */
export interface Host {
  url: string;
  stop(): Promise<unknown>;
}

/** Serves what a function answers. */
export async function serve(listener: RequestListener): Promise<Host> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, stop };
}

/** Starts a program and waits until it prints its port, which is the pattern's first group. */
export async function launch(command: string, args: string[], portPattern: RegExp): Promise<Host> {
  const child: ChildProcess = spawn(command, args, { stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "exit");
  let printed = "";
  const port = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (data) => {
        printed += data;
        const match = printed.match(portPattern);
        if (match) resolve(match[1]);
      });
    }
    exited.then(() => reject(new Error(`${command} exited: ${printed}`)), reject);
  });
  const stop = () => {
    child.kill("SIGKILL");
    return exited;
  };
  return { url: `http://127.0.0.1:${port}`, stop };
}
