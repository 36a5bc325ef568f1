/** Tells whether an element inherits light text. That is the one sign of a dark theme that all sites share. */
export function hasLightText(probe: HTMLElement): boolean {
  // Mixing gives the colour in sRGB, however the site wrote it.
  probe.style.color = "color-mix(in srgb, currentColor, currentColor)";
  const [red = 0, green = 0, blue = 0] = (getComputedStyle(probe).color.match(/\d*\.?\d+(?:e-\d+)?/g) ?? []).map(Number);
  return 0.3 * red + 0.6 * green + 0.1 * blue > 0.55;
}

/** Calls a listener whenever the page's theme may have changed. */
export function onHostSchemeChange(listener: () => void): void {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", listener);
  addEventListener("transitionend", ({ propertyName }) => propertyName === "color" && listener());
  const observer = new MutationObserver(listener);
  for (const element of [document.documentElement, document.body]) observer.observe(element, { attributes: true });
}
