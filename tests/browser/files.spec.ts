import { adding, expect, type Playground, test } from "./playground.js";

const windows = (name: string) => `\ufeff${adding(1, name).trimEnd().replaceAll("\n", "\r\n")}`;
const fromWebPage = (name: string) => `\`\`\`llvm\n${adding(1, name).replaceAll("  ", "\u00a0\u00a0")}\`\`\`\n`;

/** Each gives a file that defines a function with the name. */
const savedForms: Record<string, (name: string) => Buffer> = {
  windows: (name) => Buffer.from(windows(name)),
  powershell: (name) => Buffer.from(windows(name), "utf16le"),
  bigEndian: (name) => Buffer.from(windows(name), "utf16le").swap16(),
  fenced: (name) => Buffer.from(fromWebPage(name)),
};

async function pick(app: Playground, buffer: Buffer) {
  const [chooser] = await Promise.all([app.page.waitForEvent("filechooser"), app.button("Open").click()]);
  await chooser.setFiles({ name: "file.ll", mimeType: "text/plain", buffer });
}

async function drop(app: Playground, buffer: Buffer) {
  const dataTransfer = await app.page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "file.ll"));
    return transfer;
  }, Array.from(buffer));
  await app.editor.dispatchEvent("drop", { dataTransfer });
}

test("text compiles as people save it, whether opened, dropped or pasted, and downloads again", async ({ app, page }) => {
  await app.open();
  for (const bring of [pick, drop]) {
    for (const [form, save] of Object.entries(savedForms)) {
      await bring(app, save(`${form}_${bring.name}`));
      await expect(app.assembly).toContainText(`${form}_${bring.name}:`);
    }
  }
  for (const copy of [windows, fromWebPage]) {
    await app.paste(copy(copy.name));
    await expect(app.assembly).toContainText(`${copy.name}:`);
  }
  await drop(app, Buffer.from(adding(2)));
  await expect(app.editor).toContainText("@f(");
  expect(await app.downloaded(page.getByTitle("Save the source"))).toBe(adding(2));
  expect(await app.copied(page.getByTitle("Copy the source"))).toBe(adding(2));
});

test("a file that cannot be read as it is gets a message that names the cause", async ({ app, page }) => {
  await app.open();
  await pick(app, Buffer.from([0x42, 0x43, 0xc0, 0xde, 0x35, 0x14, 0, 0]));
  await expect(app.messages).toContainText("llvm-dis");
  await pick(app, Buffer.from(adding(1), "utf16le"));
  await expect(app.messages).toContainText("UTF-16");
  await pick(app, Buffer.from(adding(1, '"café"'), "latin1"));
  await expect(page.locator(".notices")).toContainText("file.ll is not all UTF-8");
  await pick(app, Buffer.from(adding(1, '"café"')));
  await expect(app.assembly).toContainText("café");
  await expect(page.locator(".notices")).not.toContainText("UTF-8");
});
