// Builds the page and the JS API into dist/, beside dagbolt.wasm. Run it from the project's root.

import { execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { bundle } from "./bundle-plugins.mjs";

async function buildPage() {
  cpSync("site/static", "dist", { recursive: true });
  await bundle({ entryPoints: ["site/page/main.ts"], outfile: "dist/app.js" });
}

async function buildApi() {
  await bundle({ entryPoints: ["site/api/index.ts"], outfile: "dist/dagbolt.mjs", format: "esm", minify: false });
  execFileSync("node_modules/.bin/tsc", ["--project", "site/api"], { stdio: "inherit" });
  writeFileSync("dist/dagbolt.d.mts", 'export * from "./types/index.js";\n');
}

await Promise.all([buildPage(), buildApi()]);
