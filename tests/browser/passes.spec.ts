import { expect, test } from "./playground.js";

test("passes show diffs, fold when they change nothing, and switch off unless needed", async ({ app, page }) => {
  await app.open();
  await app.openExample("The stack frame");
  const passes = app.region("Passes");
  await expect(passes.locator(".inserted", { hasText: "$sp" }).first()).toBeVisible();
  await expect(passes.locator(".caption .needed")).toHaveText(/^Needed\w+ \w+/);

  const folded = passes.locator(".pass-list details").first();
  await expect(folded.locator("button").first()).toBeHidden();
  await folded.getByText(/\d+ unchanged/).click();
  await folded.locator("button").first().click();
  await expect(passes.locator(".caption")).toContainText("changed nothing");
  await page.keyboard.press("ArrowUp");
  await expect(passes.locator(".caption")).not.toContainText("changed nothing");

  await app.openExample("A hardware loop");
  await expect(app.assembly).toContainText("endloop0");
  await app.button("Switch off", passes.locator(".caption")).click();
  await expect(app.assembly).not.toContainText("endloop0");
  await app.button("Switch on", passes.locator(".caption")).click();
  await expect(app.assembly).toContainText("endloop0");
});

test("a pass lists its steps, such as partitions with their scores", async ({ app }) => {
  await app.open();
  await app.openExample("Splitting register pairs");
  const steps = app.region("Passes").getByRole("group", { name: "Steps of the pass" });
  await expect(steps).toContainText(/score/i);
  await steps.locator("summary").first().click();
  await expect(app.button("Switch off", steps).first()).toBeVisible();
});

test("a click on a block of the CFG opens its DAG", async ({ app }) => {
  await app.open();
  await app.openExample("A switch as a jump table");
  await app.region("Passes").locator(".node", { hasText: "@south" }).click();
  await expect(app.dag.locator(".node", { hasText: "south" })).toBeVisible();
  await expect(app.dag.getByRole("combobox", { name: "Block" }).locator(":checked")).toHaveText(/down/);
});

test("live ranges and spills stand beside the allocated code", async ({ app }) => {
  await app.open();
  await app.openExample("Live ranges and spills");
  const passes = app.region("Passes");
  await expect(passes).toContainText(/\d+ live ranges, [1-9]\d* spilled/);
  await expect(passes.locator(".lane-names")).toContainText("$s0");
  await expect(passes.locator('.cm-line[data-tag="spill"]').first()).toBeVisible();
  await expect(await app.tooltipOf(passes.locator(".span.spilled").nth(2))).toContainText("spilled to the stack");
});

test("GlobalISel shows its four stages with steps in place of a DAG, and compares with the DAG selector", async ({ app }) => {
  await app.open();
  await app.openExample("Legalizing without a DAG");
  const passes = app.region("Passes");
  await expect(passes.locator(".deleted", { hasText: "(s64) = G_ADD" })).toBeVisible();
  await expect(passes.getByRole("group", { name: "Steps of the pass" })).toContainText("G_ADD");
  await passes.locator(".inserted", { hasText: "G_ICMP" }).hover();
  await expect(app.line(app.editor, "add i64")).toHaveClass(/\blit\b/);
  for (const stage of ["irtranslator", "regbankselect", "instruction-select"])
    await expect(passes.getByTitle(stage)).toBeVisible();
  await app.tab("Selection DAG").click();
  await expect(app.dag).toContainText("No DAG is built");
  await app.tab("Compare").click();
  await app.button("DAG selector").click();
  await expect(app.region("Compare").locator(".side-heading code")).toHaveText([
    "-mtriple=mipsel -global-isel",
    "-mtriple=mipsel",
  ]);
});
