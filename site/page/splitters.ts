import { html } from "../lib/dom.js";
import { readPreference, writePreference } from "./storage.js";

/** The widths of the outer panes, in percent of the page. The middle pane has the rest. */
const defaultWidths = { left: 29, right: 27 };
const [minWidth, maxWidth, keyStep] = [10, 60, 2];

/** Makes the handle, for pointer and keyboard, that resizes the outer pane on one side of a container. */
export function splitter(container: HTMLElement, side: "left" | "right"): HTMLElement {
  const element = html("div", {
    class: "splitter",
    role: "separator",
    tabindex: 0,
    "aria-label": `Width of the ${side} pane`,
    "aria-orientation": "vertical",
    "aria-valuemin": minWidth,
    "aria-valuemax": maxWidth,
  });
  const preference = `width.${side}`;
  let width = 0;
  const resize = (percent: number): void => {
    width = Math.min(Math.max(percent, minWidth), maxWidth);
    container.style.setProperty(`--${side}-width`, `${width}%`);
    element.setAttribute("aria-valuenow", String(Math.round(width)));
  };
  element.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", ({ pointerId, clientX }) => {
    if (!element.hasPointerCapture(pointerId)) return;
    const bounds = container.getBoundingClientRect();
    resize((100 * Math.abs(clientX - bounds[side])) / bounds.width);
  });
  element.addEventListener("keydown", ({ key }) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0;
    resize(width + direction * (side === "left" ? keyStep : -keyStep));
  });
  for (const name of ["lostpointercapture", "keyup"]) element.addEventListener(name, () => writePreference(preference, width));
  resize(Number(readPreference(preference)) || defaultWidths[side]);
  return element;
}
