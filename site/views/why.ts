// The history of the selected node or instruction, back to the IR.

import type { Dag } from "../api/types.js";
import { bar, barEnd, button, symbolButton } from "../lib/controls.js";
import { type Child, html, plural, setChildren } from "../lib/dom.js";
import { watch } from "../lib/signal.js";
import type { Explanation } from "../lib/tooltip.js";
import { explainNode } from "../model/explain.js";
import { historyOf, type PlacedStep } from "../model/history.js";
import { assemblyOrigin, bandClass, machineOrigin, nodeOrigin, type Origin, sameNode } from "../model/origin.js";
import type { Compiled, Session } from "../model/session.js";
import type { Context } from "./context.js";
import { ruleDetails } from "./parts.js";

/** What is being explained. */
interface Subject {
  text: string;
  origin: Origin;
  cause?: string;
  explanation?: Explanation;
}

const maxEntries = 100;

function subjectOf({ session, dag }: Context, { result }: Compiled): Subject | undefined {
  const { asmLine, node: id } = session.state;
  const reference = session.reference.value;
  if (asmLine.value > 0) {
    const index = asmLine.value - 1;
    const opcode = result.lines.opcode[index] ?? -1;
    if (opcode < 0) return undefined;
    return {
      text: result.assembly.split("\n", asmLine.value)[index]?.trim().replaceAll("\t", " ") ?? "",
      origin: assemblyOrigin(result, asmLine.value),
      cause: result.lines.causes[result.lines.cause[index] ?? 0],
      explanation: reference?.instructions[opcode],
    };
  }
  const node = id.value < 0 ? undefined : dag.findNode(id.value);
  if (!node || !dag.current) return undefined;
  const text = `t${node.id}: ${node.types.join(",")} = ${node.op}${node.detail ?? ""}`;
  return { text, origin: nodeOrigin(dag.current.dag, node), cause: node.cause, explanation: explainNode(reference, node) };
}

function entry(phase: string, link: Child, current: boolean, ...details: Child[]): HTMLElement {
  const heading = html("div", { class: "entry-heading" }, link, html("span", { class: "muted" }, phase));
  return html("li", { "aria-current": current ? "step" : undefined }, heading, ...details);
}

function stepEntry(session: Session, dag: Dag, { stage, index, step }: PlacedStep): HTMLElement {
  const rule = dag.rules[step.rule];
  const go = (): void => session.update({ view: "dag", stage: stage.name, step: index });
  const link = button(rule?.name, go, { class: "link code", title: "Show this step", "data-key": `${stage.name} ${index}` });
  const current = session.state.stage.value === stage.name && session.state.step.value === index;
  return entry(stage.title, link, current, ...(rule ? ruleDetails(session, rule) : []));
}

/** Lists what the machine passes noted about an instruction, the latest first. */
function noteEntries({ session, passes }: Context, origin: Origin): HTMLElement[] {
  const loaded = passes.current;
  if (!loaded) return [];
  // An instruction that came from no DAG node, as under GlobalISel, is known by its IR line alone.
  const concerns = (other: Origin): boolean =>
    origin.node >= 0 ? sameNode(origin, other) : other.node < 0 && other.lines.some((line) => line === origin.lines[0]);
  const entries = loaded.runs.flatMap(({ key, pass }) => {
    const notes = (pass.notes ?? []).filter((note) => concerns(machineOrigin(loaded.passes.function, note)));
    return notes.slice(0, maxEntries).map((note, index) => {
      const rule = loaded.passes.rules[note.rule];
      const go = (): void => session.update({ view: "passes", pass: key });
      const link = button(rule?.name ?? pass.name, go, {
        class: "link code",
        title: "Show this pass",
        "data-key": `${key} ${index}`,
      });
      return entry(pass.title, link, false, note.text && html("p", {}, note.text), ...(rule ? ruleDetails(session, rule) : []));
    });
  });
  return entries.reverse();
}

function sourceEntries(session: Session, source: string, { origin, cause }: Subject): Child[] {
  const lines = origin.lines.slice(0, maxEntries);
  const texts = source.split("\n", Math.max(0, ...lines));
  const lineEntry = (line: number): HTMLElement => {
    const link = button(`line ${line}`, () => session.goToLine(line), { class: "link code", title: "Go to this line" });
    return entry("Source", link, false, html("code", { class: `rule-text ${bandClass(line)}` }, texts[line - 1]?.trim()));
  };
  const reason = html("p", {}, "No single line of the source asks for this; the compiler added it.");
  return [...lines.map(lineEntry), cause && entry("Cause", html("strong", {}, cause), false, lines.length === 0 && reason)];
}

function history(context: Context, input: Compiled, subject: Subject): Child[] {
  const { session, dag } = context;
  const loaded = dag.current;
  const steps = loaded && subject.origin.node >= 0 ? historyOf(loaded.dag, subject.origin.node) : [];
  return [
    ...(session.state.asmLine.value > 0 ? noteEntries(context, subject.origin) : []),
    ...(loaded ? steps.slice(0, maxEntries).map((step) => stepEntry(session, loaded.dag, step)) : []),
    steps.length > maxEntries && html("li", { class: "muted" }, plural(steps.length - maxEntries, "earlier step")),
    ...sourceEntries(session, input.source, subject),
  ];
}

/** Explains the session's selection. It is hidden while nothing is selected. */
export function whyView(context: Context): HTMLElement {
  const { session, dag, passes } = context;
  const { node, asmLine, stage, step } = session.state;
  const title = html("code", { class: "subject" });
  const body = html("div", { class: "why-body", tabindex: 0, role: "group", "aria-label": "History" });
  const close = symbolButton("×", "Close Why", () => session.clearSelection());
  const element = html("section", { class: "why", "aria-label": "Why" }, bar(html("h2", {}, "Why"), title, barEnd(close)), body);
  watch([session.shown, session.reference, dag.loaded, passes.loaded, node, asmLine, stage, step], () => {
    const input = session.shown.value;
    const subject = input && subjectOf(context, input);
    element.hidden = !subject;
    if (!input || !subject) return;
    const { explanation } = subject;
    const scrolled = title.textContent === subject.text ? body.scrollTop : 0;
    title.textContent = subject.text;
    setChildren(body, [
      explanation && html("p", {}, html("code", {}, explanation.name), ` ${explanation.doc}`),
      html("ol", { class: "history" }, ...history(context, input, subject)),
    ]);
    body.scrollTop = scrolled;
  });
  return element;
}
