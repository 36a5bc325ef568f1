import { execFileSync } from "node:child_process";
import { instance } from "@viz-js/viz";
import { expect, type Playground, test } from "./playground.js";

/** HTML, a quote, DOT's record syntax, line breaks and a control character, which XML forbids. */
const awkward = "<b>\\22}|&\\5C\\0A\\0D\\01";

const source = `@"${awkward}" = global i32 0
define i32 @"<img src=x>"(i32 %"<u>") {
"<i>${awkward}":
  %"<s>" = load i32, ptr @"${awkward}"
  call void asm sideeffect "nop # <b>\\22}|&\\01", ""()
  ret i32 %"<s>"
}
`;

async function expectSoundExports(app: Playground) {
  await app.graphSettled();
  const exported = await app.page.evaluate(
    (text) => {
      const root = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
      return { text: root.textContent, faults: root.querySelectorAll("parsererror, b").length };
    },
    await app.downloaded(app.button("SVG")),
  );
  expect(exported).toEqual({ text: expect.stringContaining("<b>"), faults: 0 });
  expect((await instance()).renderString(await app.downloaded(app.button("DOT")), { format: "svg" })).toContain("&lt;b&gt;");
}

test("names that hold markup stay text in every pane and in exported SVG and DOT", async ({ app, page }) => {
  await app.open({ source, stage: "build", note: "<b>note</b>" });
  await expect(app.node("load")).toContainText("<b>");
  await expectSoundExports(app);
  const expectText = async (pane: string, text: string) => {
    await expect(app.region(pane)).toContainText(text);
    await expect(page.locator("body :is(b, i, u, s, img[src])")).toHaveCount(0);
  };
  await expectText("Assembly", '%hi("<b>');
  await app.line(app.assembly, /\bjr\b/).click();
  await expectText("Assembly", "<img src=x>");
  await expectText("Why", "jr");
  await app.tab("Compare").click();
  await expectText("Compare", "<b>");
  await app.tab("Passes").click();
  for (const form of ["Text", "Live ranges", "CFG"]) {
    await app.tab(form).click();
    await expectText("Passes", "<b>");
  }
  await expectSoundExports(app);
  await app.button("Run", app.assembly).click();
  await expectText("Run", "<u>");
});

test("names that are not UTF-8 can be chosen, and download as the command writes them", async ({ app }) => {
  const input = `define void @first() {\n  ret void\n}\ndefine i32 @"f\\FF\\E9"() {\n  ret i32 77\n}\n`;
  await app.open({ source: input });
  await expect(app.messages).toContainText("not UTF-8");
  await app.dag.getByRole("combobox", { name: "Function" }).selectOption({ index: 1 });
  await expect(app.node("ADDiu")).toContainText("77");
  const written = execFileSync("dist/bin/dagbolt", ["-mtriple=mipsel", "-", "-o", "-"], { input, encoding: "latin1" });
  expect(written).toContain('"f\xff\xe9":');
  expect(await app.downloaded(app.button("Download", app.assembly), "latin1")).toBe(written);
});
