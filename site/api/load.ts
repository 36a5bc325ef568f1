import { Compiler } from "./compiler.js";
import { importFromNode, inNode, startInline, startWorker, type Thread } from "./thread.js";

/** Says where the wasm is and how it runs. */
export interface LoadOptions {
  /** Where dagbolt.wasm is. The default is beside this module. */
  url?: string | URL;
  /** Where dagbolt-run.wasm is, which is fetched when code is first run. The default is beside dagbolt.wasm. */
  runUrl?: string | URL;
  /** The compiled wasm. With it nothing is fetched, and the compiler runs in the calling thread. */
  module?: WebAssembly.Module;
  /** The milliseconds after which a call fails and its worker is replaced. The default is 60,000; Infinity sets no limit. */
  timeout?: number;
  /** Called with the part of the download that has arrived, from 0 to 1. */
  onProgress?: (fraction: number) => void;
}

const defaultTimeout = 60_000;

async function readWasm(url: URL): Promise<WebAssembly.Module> {
  const { readFile } = await importFromNode<typeof import("node:fs/promises")>("node:fs/promises");
  return WebAssembly.compile(new Uint8Array(await readFile(url)));
}

async function fetchWasm(url: string | URL, onProgress?: (fraction: number) => void): Promise<WebAssembly.Module> {
  const response = await fetch(url).catch((cause: Error) => {
    // A browser does not tell a script whether the network or a missing header is at fault.
    const isForeign = !inNode && new URL(url, location.href).origin !== location.origin;
    const advice = "a server on another origin must send an Access-Control-Allow-Origin header, and connect-src must allow it";
    throw isForeign ? new Error(advice, { cause }) : cause;
  });
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output): void {
      received += chunk.length;
      onProgress?.(Math.min(received / WASM_BYTES, 1));
      output.enqueue(chunk);
    },
  });
  // The response is made anew because streaming needs a MIME type that not every file server sends.
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
}

function compileWasm(url: string | URL, onProgress?: (fraction: number) => void): Promise<WebAssembly.Module> {
  const loading = inNode && String(url).startsWith("file:") ? readWasm(new URL(url)) : fetchWasm(url, onProgress);
  return loading.catch((cause: Error) => {
    throw new Error(`Could not load ${url}: ${cause.message}`, { cause });
  });
}

/** Loads the compiler. Unlike the package's `load`, it has no default for `url`, so classic scripts can use it too. */
export async function loadCompiler(options: LoadOptions): Promise<Compiler> {
  const { url = "", module, timeout = defaultTimeout, onProgress } = options;
  if (module) return new Compiler(() => startInline(module), Number.POSITIVE_INFINITY);
  const compiled = await compileWasm(url, onProgress);
  const runUrl = String(options.runUrl ?? String(url).replace(/dagbolt(?=\.wasm(\?|$))/, "dagbolt-run"));
  let withSimulator = runUrl === String(url) ? Promise.resolve(compiled) : undefined;
  const startRunner = async (): Promise<Thread> => {
    withSimulator ??= compileWasm(runUrl).catch((error: Error) => {
      withSimulator = undefined;
      throw error;
    });
    return startWorker(await withSimulator);
  };
  return new Compiler(() => startWorker(compiled), timeout, startRunner);
}
