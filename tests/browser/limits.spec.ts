import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { transform } from "esbuild";
import { limitCases } from "./limit-cases.js";
import { expect, test } from "./playground.js";

const allFlags = ["-mtriple=mipsel", "-mtriple=hexagon"];

/** A process that passes 1.25 GB or a minute of work dies, and so fails its case. */
function cappedCommand(source: string, flags: string) {
  const script = `ulimit -d 1310720 -t 60; exec dist/bin/dagbolt ${flags} -filetype=null`;
  return spawnSync("bash", ["-c", script], { input: source, encoding: "utf8", maxBuffer: 1 << 28 });
}

test("the command compiles input up to each limit and refuses more, under a cap on memory", () => {
  for (const [name, module, refusal] of limitCases) {
    for (const flags of allFlags) {
      const { status, stderr } = cappedCommand(module(), flags);
      const message = stderr.split("\n", 1)[0];
      expect.soft(status, `${name}, ${flags}: ${message}`).toBe(refusal ? 1 : 0);
      if (refusal) expect.soft(message, name).toMatch(new RegExp(`^<stdin>:\\d+:\\d+: error: .*${refusal.source}`));
    }
  }
});

test("so does the wasm, within a browser's stack", async ({ app, page }) => {
  // The page makes the modules itself, since sending megabytes into it is slow.
  const { code } = await transform(readFileSync("tests/browser/limit-cases.ts", "utf8"), { loader: "ts" });
  await page.route("**/limit-cases.js", (route) => route.fulfill({ body: code, contentType: "text/javascript" }));
  await app.open();
  const compiler = await page.evaluateHandle(async () => (await import("./dagbolt.mjs")).load());
  for (const [index, [name, , refusal]] of limitCases.entries()) {
    const messages = await compiler.evaluate(
      async (loaded, { index, allFlags }) => {
        const source = (await import("./limit-cases.js")).limitCases[index][1]();
        const results = await Promise.all(allFlags.map((flags) => loaded.compile(source, flags)));
        return results.map(({ diagnostics }) => diagnostics.map(({ message }) => message).join());
      },
      { index, allFlags },
    );
    for (const message of messages) expect.soft(message, name).toMatch(refusal ?? /^$/);
  }
});
