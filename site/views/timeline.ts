import { bar, symbolButton } from "../lib/controls.js";
import { type Child, html, plural, setChildren } from "../lib/dom.js";
import { watch } from "../lib/signal.js";
import { type LoadedDag, stageNamed } from "../model/dag-model.js";
import type { Context } from "./context.js";
import { ruleDetails } from "./parts.js";

function caption({ session }: Context, { dag }: LoadedDag): Child[] {
  const stage = stageNamed(dag, session.state.stage.value);
  const step = stage?.steps[session.state.step.value];
  const rule = step && dag.rules[step.rule];
  if (!step || !rule) return [html("h3", {}, stage?.title), html("p", {}, stage?.doc)];
  const nodes = (label: string, ids: number[]): Child =>
    ids.length > 0 &&
    html(
      "span",
      { class: `key ${label}` },
      `${label} ${ids
        .slice(0, 6)
        .map((id) => `t${id}`)
        .join(" ")}${ids.length > 6 ? " …" : ""}`,
    );
  const added = step.added.filter((node) => !node.leaf).map(({ id }) => id);
  const heading = html("h3", {}, html("code", {}, rule.name), nodes("matched", step.matched), nodes("new", added));
  return [heading, ...ruleDetails(session, rule)];
}

/** The slider through the rewrites of the shown stage, with a caption on the step or, at its end, on the stage. */
export function timelineView(context: Context): HTMLElement {
  const { session, dag } = context;
  const { stage, step } = session.state;
  // The slider's last position, one past the last step, is the stage's result.
  const slider = html("input", { type: "range", min: 0, "aria-label": "Step" });
  const position = html("span", { class: "muted position" });
  const text = html("div", { class: "caption", role: "group", "aria-label": "Explanation", "aria-live": "polite", tabindex: 0 });
  let count: number | undefined;
  const goTo = (index: number): void => session.update({ step: index === count ? -1 : index });
  const back = (): void => goTo(step.value < 0 ? Math.max((count ?? 0) - 1, 0) : Math.max(step.value - 1, 0));
  const previous = symbolButton("‹", "Previous step", back);
  const next = symbolButton("›", "Next step", () => goTo(step.value + 1));
  slider.addEventListener("input", () => goTo(slider.valueAsNumber));

  watch([dag.loaded, stage, step], () => {
    const loaded = dag.current;
    if (!loaded) return;
    count = loaded.complete ? (loaded.dag.stages.find(({ name }) => name === stage.value)?.steps.length ?? 0) : undefined;
    const onStep = step.value >= 0 && step.value < (count ?? 0);
    slider.max = String(count || 1);
    slider.value = onStep ? String(step.value) : slider.max;
    for (const control of [slider, previous, next]) control.disabled = count === 0;
    position.textContent = count === undefined ? "Steps" : onStep ? `Step ${step.value + 1} of ${count}` : plural(count, "step");
    slider.setAttribute("aria-valuetext", position.textContent);
    setChildren(text, caption(context, loaded));
  });
  return html("div", { class: "timeline" }, bar(previous, next, slider, position), text);
}
