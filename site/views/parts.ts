// Pieces that several views show.

import type { Diagnostic, Pass, Rule } from "../api/types.js";
import { button, setOptions } from "../lib/controls.js";
import { type Child, html } from "../lib/dom.js";
import { type Source, watch } from "../lib/signal.js";
import { disabledIn, type Switchable, toggleDisabled } from "../model/flags.js";
import type { Session } from "../model/session.js";

/** Stacks a view's parts, and dims them with a badge while they are of an earlier text. */
export function outputView(session: Session, ...children: Child[]): HTMLElement {
  const badge = html("div", { class: "stale-badge", role: "status" });
  const element = html("div", { class: "view" }, ...children, badge);
  watch([session.stale, session.slow, session.shown], () => {
    const stale = session.stale.value && session.shown.value ? "Stale: the last text that compiled" : "";
    badge.textContent = session.slow.value ? "Compiling…" : stale;
    element.classList.toggle("stale", badge.textContent !== "");
  });
  return element;
}

/** Makes a select of the module's functions that shows the one that `current` names. */
export function functionSelect(session: Session, source: Source, current: () => string | undefined): HTMLSelectElement {
  const select = html("select", { "aria-label": "Function", class: "code" });
  select.addEventListener("change", () => session.goToBlock(select.value, -1));
  watch([source], () => {
    const functions = session.shown.value?.result.functions ?? [];
    const choices = functions.map(({ name }) => [name, `@${name}`] as const);
    setOptions(select, choices, current() ?? "");
  });
  return select;
}

/** Makes the button that switches a rule or a pass off and on, or says why it cannot go. */
export function switchFor(session: Session, kind: Switchable, item: Rule | Pass): Child {
  if ("optional" in item ? !item.optional : item.needed) {
    return html("details", { class: "needed" }, html("summary", {}, "Needed"), item.needed);
  }
  const { flags } = session.state;
  const toggle = (): void => session.update({ flags: toggleDisabled(flags.value, kind, item.name) });
  const label = disabledIn(flags.value, kind).includes(item.name) ? "Switch on" : "Switch off";
  return button(label, toggle, {
    class: "outlined switch",
    title: `-disable-${kind}=${item.name}`,
    "data-key": `switch ${item.name}`,
  });
}

/** Shows a rule's sentence, its source and its switch. */
export function ruleDetails(session: Session, rule: Rule): Child[] {
  return [
    html("p", {}, rule.doc),
    rule.text && html("code", { class: "rule-text" }, rule.text),
    switchFor(session, "rule", rule),
  ];
}

/** Returns the message of the first error, or "". */
export function firstError(diagnostics: Diagnostic[]): string {
  return diagnostics.find(({ severity }) => severity === "error")?.message ?? "";
}

/** Shows one of some alternatives and hides the rest. */
export function showOnly(shown: HTMLElement, alternatives: HTMLElement[]): void {
  for (const element of alternatives) element.hidden = element !== shown;
}
