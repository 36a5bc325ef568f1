// The small controls that all views share.

import { type Attributes, type Child, html, setChildren } from "./dom.js";
import { type Signal, watch } from "./signal.js";

/** Makes a button. */
export function button(label: Child, onclick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  return html("button", { type: "button", onclick, ...attributes }, label);
}

/** Makes a button that shows a symbol and is named for screen readers and tooltips. */
export function symbolButton(symbol: string, name: string, onclick: () => void): HTMLButtonElement {
  return button(symbol, onclick, { class: "symbol", "aria-label": name, title: name });
}

/** Makes a button that copies a text and says so for a moment. */
export function copyButton(
  label: string,
  title: string,
  text: () => string | Promise<string>,
  onFailure?: (error: unknown) => void,
): HTMLButtonElement {
  const copy = async (): Promise<void> => {
    try {
      const copied = await text();
      await navigator.clipboard.writeText(copied);
      element.textContent = "Copied";
    } catch (error) {
      element.textContent = "Could not copy";
      onFailure?.(error);
    }
    setTimeout(() => element.replaceChildren(label), 1500);
  };
  const element = button(label, copy, { title, "aria-live": "polite" });
  return element;
}

/** Makes a button that switches a signal on and off. */
export function toggleButton(label: string, title: string, signal: Signal<boolean>): HTMLButtonElement {
  const toggle = (): void => {
    signal.value = !signal.value;
  };
  const element = button(label, toggle, { class: "toggle", title });
  watch([signal], () => element.setAttribute("aria-pressed", String(signal.value)));
  return element;
}

/** A value with the text that stands for it. */
export type Choice<T extends string = string> = readonly [value: T, label: string];

/** Replaces a select's options, unless they are the same, and chooses one. */
export function setOptions(select: HTMLSelectElement, choices: readonly Choice[], chosen: string): void {
  const same = ([value, label]: Choice, index: number): boolean =>
    select.options[index]?.value === value && select.options[index].textContent === label;
  if (select.length !== choices.length || !choices.every(same)) {
    const options = choices.map(([value, label]) => html("option", { value }, label));
    setChildren(select, options);
  }
  select.value = chosen;
}

/** Makes a select that is bound to a signal. */
export function boundSelect<T extends string>(name: string, choices: readonly Choice<T>[], signal: Signal<T>): HTMLSelectElement {
  const select = html("select", { "aria-label": name });
  select.addEventListener("change", () => {
    signal.value = select.value as T;
  });
  watch([signal], () => setOptions(select, choices, signal.value));
  return select;
}

/** Makes a field for code that is bound to a signal. */
export function boundInput(name: string, placeholder: string, signal: Signal<string>): HTMLInputElement {
  const input = html("input", {
    "aria-label": name,
    placeholder,
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
  });
  input.addEventListener("input", () => {
    signal.value = input.value;
  });
  watch([signal], () => {
    if (input.value !== signal.value) input.value = signal.value;
  });
  return input;
}

/** Makes a row of tabs that is bound to a signal. Arrow keys, Home and End move along it. */
export function tabs<T extends string>(
  name: string,
  style: string,
  choices: readonly Choice<T>[],
  signal: Signal<T>,
): HTMLElement {
  const items = choices.map(([value, label]) => {
    const choose = (): void => {
      signal.value = value;
    };
    return button(label, choose, { role: "tab", "data-value": value });
  });
  const onkeydown = (event: KeyboardEvent): void => {
    const at = choices.findIndex(([value]) => value === signal.value);
    const item = items[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: items.length - 1 }[event.key] ?? -1];
    if (!item) return;
    event.preventDefault();
    item.focus();
    item.click();
  };
  watch([signal], () => {
    for (const item of items) {
      const chosen = item.dataset.value === signal.value;
      item.setAttribute("aria-selected", String(chosen));
      item.tabIndex = chosen ? 0 : -1;
    }
  });
  return html("div", { role: "tablist", "aria-label": name, class: style, onkeydown }, ...items);
}

/** Makes a toolbar row. */
export function bar(...children: Child[]): HTMLElement {
  return html("div", { class: "bar" }, ...children);
}

/** Makes a group of controls at the far end of a toolbar. */
export function barEnd(...children: Child[]): HTMLElement {
  return html("div", { class: "bar-end" }, ...children);
}
