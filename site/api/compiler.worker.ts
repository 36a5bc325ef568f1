// The worker's side of the compiler. Its first message is the compiled wasm; each later one is a request.

import { type Engine, type Request, startEngine } from "./engine.js";

let engine: Promise<Engine>;

self.addEventListener("message", async ({ data }: MessageEvent<WebAssembly.Module | Request>) => {
  if (data instanceof WebAssembly.Module) {
    engine = startEngine(data);
    return;
  }
  try {
    const reply = (await engine)(data);
    self.postMessage(reply, { transfer: [reply] });
  } catch (error) {
    self.postMessage(error instanceof Error ? error.message : String(error));
  }
});
