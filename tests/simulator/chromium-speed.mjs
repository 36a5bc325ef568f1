// Prints the simulator's speed in Chromium beside that of the native command. Run it from the project's root, after a build.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { context } from "esbuild";

const path = "tests/simulator/testdata/loop.ll";
const iterations = 5_000_000;

const server = await context({});
const { port } = await server.serve({ servedir: "dist", host: "127.0.0.1", port: 0 });
const executablePath = execFileSync("which", [process.env.CHROMIUM ?? "chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
await page.goto(`http://127.0.0.1:${port}/icon.svg`);

for (const flags of ["-mtriple=mipsel", "-mtriple=hexagon"]) {
  const { instructions, milliseconds } = await page.evaluate(
    async ([source, flags, iterations]) => {
      const compiler = await (await import("/dagbolt.mjs")).load();
      await compiler.run(source, flags, { arguments: [iterations / 10] });
      const start = performance.now();
      const { instructions } = await compiler.run(source, flags, { arguments: [iterations] });
      return { instructions, milliseconds: performance.now() - start };
    },
    [readFileSync(path, "utf8"), flags, iterations],
  );
  const start = performance.now();
  execFileSync("dist/bin/dagbolt", ["run", flags, path, "--", String(iterations)]);
  const speed = (time) => (instructions / time / 1000).toFixed(1);
  console.log(
    `${flags}: ${speed(milliseconds)} million instructions a second in Chromium, ${speed(performance.now() - start)} natively`,
  );
}

await browser.close();
await server.dispose();
