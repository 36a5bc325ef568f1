// Turns fenced code blocks, as Markdown tools render them, into demos.

import { html } from "../lib/dom.js";
import { attributeNames } from "./attributes.js";

/** A first line such as `; dagbolt: flags="-O0" view=asm,dag` sets a block's attributes. */
const settingsLine = /^\s*; dagbolt:(.*)\n/;

/** Tools name the language in a class or an attribute of the code, the pre, or a wrapper. */
function blocksIn(language: string): string {
  const classes = ["language-", "lang-", "highlight-", "highlight-source-", ""].map((prefix) => `.${prefix}${language}`);
  const marked = `:is(${classes}, [lang=${language}], [data-lang=${language}], [data-language=${language}])`;
  return `pre${marked}, pre:has(> code${marked}), div${marked} pre`;
}

function upgrade(block: HTMLElement, defaults: DOMStringMap): void {
  // biome-ignore lint/performance/useDomNodeTextContent: some highlighters end lines with elements, not newlines
  const text = block.innerText;
  const demo = html("dagbolt-demo" as "div", {}, text.replace(settingsLine, ""));
  const settings = text.match(settingsLine)?.[1]?.matchAll(/([-\w]+)(?:=(?:"([^"]*)"|(\S+)))?/g) ?? [];
  const given = new Map(Array.from(settings, ([, name, quoted, bare]) => [name, quoted ?? bare ?? ""]));
  for (const name of attributeNames) {
    const value = given.get(name) ?? defaults[name];
    if (value !== undefined) demo.setAttribute(name, value);
  }
  block.replaceWith(demo);
}

/**
 * Upgrades the blocks in the language "dagbolt". With the script's data-upgrade it also takes those in "llvm", or those
 * that the attribute's selector matches. The script's other data attributes are the demos' defaults.
 */
export function upgradeFences(defaults: DOMStringMap): void {
  const further = defaults.upgrade === undefined ? [] : [defaults.upgrade || blocksIn("llvm")];
  for (const block of document.querySelectorAll<HTMLElement>([blocksIn("dagbolt"), ...further].join())) upgrade(block, defaults);
}
