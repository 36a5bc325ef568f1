import workerSource from "bundle:./compiler.worker.ts";
import { type Request, startEngine } from "./engine.js";

/** A place where one instance of the compiler runs, one request at a time. After a rejection it is of no more use. */
export interface Thread {
  send(request: Request): Promise<ArrayBuffer>;
  stop(): void;
}

/** A worker answers with a reply or with the message of what went wrong. */
type Answer = ArrayBuffer | string;

/** Whether this is Node.js, which has files and its own kind of worker. */
export const inNode: boolean = typeof Worker === "undefined" && globalThis.process?.versions?.node !== undefined;

/** Imports a module of Node's in a way that bundlers for the browser leave alone. */
export function importFromNode<T>(name: string): Promise<T> {
  return import(/* webpackIgnore: true */ /* @vite-ignore */ name);
}

/** Pairs each request with the next answer. */
class Exchange {
  private settle?: (answer: Answer) => void;
  private failure?: string;

  answer(answer: Answer): void {
    if (typeof answer === "string") this.failure = answer;
    this.settle?.(answer);
  }

  next(): Promise<ArrayBuffer> {
    return new Promise((resolve, reject) => {
      this.settle = (answer): void => (typeof answer === "string" ? reject(new Error(answer)) : resolve(answer));
      if (this.failure !== undefined) this.settle(this.failure);
    });
  }
}

let workerUrl: string | undefined;

// A classic worker from a blob is the one kind that starts from file:// and from a script on another origin.
function startWebWorker(module: WebAssembly.Module): Thread {
  workerUrl ??= URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
  const worker = new Worker(workerUrl, { name: "dagbolt" });
  const exchange = new Exchange();
  worker.onmessage = (event: MessageEvent<Answer>): void => exchange.answer(event.data);
  worker.onerror = (event): void => {
    event.preventDefault();
    exchange.answer(event.message ?? "its worker could not start; a Content-Security-Policy must allow worker-src blob:");
  };
  worker.postMessage(module);
  return {
    send(request) {
      worker.postMessage(request);
      return exchange.next();
    },
    stop: () => worker.terminate(),
  };
}

async function startNodeWorker(module: WebAssembly.Module): Promise<Thread> {
  const { Worker } = await importFromNode<typeof import("node:worker_threads")>("node:worker_threads");
  const source = `const self = require("node:worker_threads").parentPort;\n${workerSource}`;
  const worker = new Worker(source, { eval: true, execArgv: [] });
  const exchange = new Exchange();
  worker.on("message", (answer: Answer) => exchange.answer(answer));
  worker.on("error", (error) => exchange.answer(error.message));
  worker.postMessage(module);
  // An idle worker must not keep a script from exiting.
  worker.unref();
  return {
    send(request) {
      worker.ref();
      worker.postMessage(request);
      return exchange.next().finally(() => worker.unref());
    },
    stop: () => void worker.terminate(),
  };
}

/** Starts the compiler in a worker. */
export async function startWorker(module: WebAssembly.Module): Promise<Thread> {
  return inNode ? startNodeWorker(module) : startWebWorker(module);
}

/** Starts the compiler in the calling thread, for hosts without workers. */
export async function startInline(module: WebAssembly.Module): Promise<Thread> {
  const engine = await startEngine(module);
  return { send: async (request) => engine(request), stop: () => {} };
}
