import { readdirSync, readFileSync } from "node:fs";
import { load } from "../../dist/dagbolt.mjs";
import { command, expect, test } from "./playground.js";

test("the wasm and the native command give the same bytes, folded floats included", async () => {
  const compiler = await load();
  const otherFlags = { "site/examples": [], "tests/robustness/testdata": ["-mtriple=mips -O0", "-mtriple=hexagon -O2"] };
  for (const [folder, others] of Object.entries(otherFlags)) {
    for (const name of readdirSync(folder).filter((file) => file.endsWith(".ll"))) {
      const source = readFileSync(`${folder}/${name}`, "utf8");
      const own = source.match(/^; flags: (.*)$/m)[1];
      for (const flags of [own, ...others]) {
        const { assembly } = await compiler.compile(source, flags);
        expect(assembly, `${name} ${flags}`).toBe(command(source, ...flags.split(" ")));
      }
    }
  }
  await compiler.close();
});
