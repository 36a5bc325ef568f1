// The page's three columns: the source, a choice of tools, and the assembly.

import { bar, barEnd, button, copyButton, symbolButton, tabs } from "../lib/controls.js";
import { download, html } from "../lib/dom.js";
import { watch } from "../lib/signal.js";
import type { Session } from "../model/session.js";
import { AssemblyView } from "../views/assembly.js";
import { CompareView } from "../views/compare.js";
import type { Context } from "../views/context.js";
import { DagView } from "../views/dag.js";
import { Editor } from "../views/editor.js";
import { messagesView } from "../views/messages.js";
import { PassesView } from "../views/passes.js";
import { runButton } from "../views/run.js";
import { assemblyGutter, sourceGutter } from "../views/run-gutter.js";
import { whyView } from "../views/why.js";
import type { Documents } from "./documents.js";
import { sourceFileName } from "./header.js";
import { splitter } from "./splitters.js";

/** A tab of the middle column. Its view is made when it is first shown. */
interface Tool {
  /** The value of the workspace's `view`. */
  id: string;
  name: string;
  create(context: Context): HTMLElement;
}

const tools: Tool[] = [
  { id: "dag", name: "Selection DAG", create: (context) => new DagView(context).element },
  { id: "passes", name: "Passes", create: (context) => new PassesView(context).element },
  { id: "compare", name: "Compare", create: ({ session, run }) => new CompareView(session, run).element },
];

function noteBar(session: Session): HTMLElement {
  const text = html("span");
  const hide = symbolButton("×", "Hide the note", () => session.update({ note: "" }));
  const element = html("div", { class: "note" }, text, hide);
  watch([session.state.note], () => {
    text.textContent = session.state.note.value;
    element.hidden = !text.textContent;
  });
  return element;
}

function sourcePane({ session, run }: Context, documents: Documents): HTMLElement {
  const editor = new Editor(session, sourceGutter(session, run));
  const picker = html("input", { type: "file", accept: ".ll,.txt,text/plain", hidden: true });
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    if (file) void documents.openFile(file);
    picker.value = "";
  });
  const source = (): string => session.state.source.value;
  const actions = barEnd(
    button("Open", () => picker.click(), { title: "Open a .ll file, or drop one on the page" }),
    copyButton("Copy", "Copy the source", source),
    button("Download", () => download(sourceFileName, source()), { title: "Save the source" }),
  );
  const messages = messagesView(session, {
    goTo: (diagnostic) => editor.goTo(diagnostic),
    reproduce: () => documents.shareButton("Copy a link that reproduces it", "For a bug report", "link"),
  });
  const heading = bar(html("h2", {}, "LLVM IR"), actions, picker);
  return html("div", { class: "pane source-pane" }, heading, noteBar(session), editor.element, messages);
}

function toolPane(context: Context): HTMLElement {
  const { view } = context.session.state;
  const choices = tools.map(({ id, name }) => [id, name] as const);
  const title = html("h2", { class: "visually-hidden" }, "Inside the compiler");
  const element = html("div", { class: "pane tool-pane" }, bar(title, tabs("Tool", "tools", choices, view)));
  const sections = new Map<Tool, HTMLElement>();
  watch([view], () => {
    const tool = tools.find(({ id }) => id === view.value);
    if (!tool) view.value = "dag";
    if (tool && !sections.has(tool)) {
      sections.set(tool, element.appendChild(html("section", { class: "view", "aria-label": tool.name }, tool.create(context))));
    }
    for (const [owner, section] of sections) section.hidden = owner !== tool;
  });
  return element;
}

function assemblyPane(context: Context): HTMLElement {
  const { session, run } = context;
  const margin = assemblyGutter(session, run, () => assembly.lines.indices);
  const assembly: AssemblyView = new AssemblyView(session, margin);
  const actions = barEnd(
    runButton(session, run),
    copyButton("Copy", "Copy the whole output, with what the filters hide", () => assembly.text),
    button("Download", () => download("example.s", assembly.file), { title: "Save the whole output" }),
  );
  const heading = bar(html("h2", {}, "Assembly"), actions);
  const pane = html("section", { class: "pane", "aria-label": "Assembly" }, heading, assembly.element);
  const column = html("div", { class: "output-column" }, pane, whyView(context));
  // Stepping selects each instruction in turn, and its history would crowd out the code.
  watch([session.chosen], () => column.classList.toggle("stepping", !!run.chosen && session.chosen.value === run.chosen));
  return column;
}

/** Makes the page's main part. */
export function panes(context: Context, documents: Documents): HTMLElement {
  const main = html("main");
  main.append(
    sourcePane(context, documents),
    splitter(main, "left"),
    toolPane(context),
    splitter(main, "right"),
    assemblyPane(context),
  );
  return main;
}
