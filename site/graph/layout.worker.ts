// Runs Graphviz. It gets DOT and answers with the positions as JSON, or with the message of what went wrong.

import { instance } from "@viz-js/viz";

const graphviz = instance();

self.addEventListener("message", async ({ data }: MessageEvent<string>) => {
  try {
    self.postMessage(JSON.parse((await graphviz).renderString(data, { format: "json0", yInvert: true })));
  } catch (error) {
    self.postMessage(error instanceof Error ? error.message : String(error));
  }
});
