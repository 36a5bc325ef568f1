import { boundInput, boundSelect, button, copyButton } from "../lib/controls.js";
import { html, setChildren } from "../lib/dom.js";
import { watch } from "../lib/signal.js";
import { commandLine, disabledIn, toggleDisabled } from "../model/flags.js";
import type { Session } from "../model/session.js";
import { targets } from "../model/workspace.js";
import type { Documents } from "./documents.js";
import { library } from "./library.js";
import { readPreference, writePreference } from "./storage.js";

/** The name under which the source is downloaded, and which the command line therefore uses. */
export const sourceFileName = "example.ll";

/** Makes the button that switches between light and dark. Until it is used, the page follows the system. */
function themeButton(): HTMLElement {
  const { dataset } = document.documentElement;
  const stored = readPreference("theme");
  if (stored === "light" || stored === "dark") dataset.theme = stored;
  const toggle = (): void => {
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    dataset.theme = isDark ? "light" : "dark";
    writePreference("theme", dataset.theme);
  };
  const name = "Switch between light and dark";
  return button(html("span", { class: "theme-symbol" }), toggle, { class: "symbol", "aria-label": name, title: name });
}

/** Makes the page's header: what to compile for, and how to open and share. */
export function header(session: Session, documents: Documents, guideLink?: HTMLElement): HTMLElement {
  const { target, flags } = session.state;
  const share = documents.shareButton("Share", "Copy a link that holds the text and all that is shown", "primary");
  return html(
    "header",
    {},
    html("h1", {}, "Dagbolt"),
    ...library(documents),
    html(
      "div",
      { class: "options" },
      boundSelect("Target", targets, target),
      boundInput("Flags", "llc flags, such as -O0 or -help", flags),
    ),
    html("div", { class: "bar-end" }, guideLink, share, themeButton()),
  );
}

/** Makes the page's footer: the command that gives the same output, and what is switched off. */
export function footer(session: Session): HTMLElement {
  const { target, flags } = session.state;
  const command = html("code", { class: "command" });
  const switchedOff = html("div", { class: "bar-end" });
  const chips = (kind: "rule" | "pass"): HTMLElement[] =>
    disabledIn(flags.value, kind).map((name) => {
      const restore = (): void => session.update({ flags: toggleDisabled(flags.value, kind, name) });
      return button(`${name} is off ×`, restore, { class: "chip", title: `Switch this ${kind} on again` });
    });
  watch([target, flags], () => {
    command.textContent = commandLine(session.flags, sourceFileName);
    setChildren(switchedOff, [...chips("rule"), ...chips("pass")]);
  });
  const copy = copyButton("Copy command", "Copy the command that gives the same output", () => command.textContent);
  return html("footer", { class: "bar" }, command, copy, switchedOff);
}
