import type { Dag, Stage } from "../api/types.js";
import { dagGraph, stepClass } from "../graph/dag-graph.js";
import { GraphView, type Scene } from "../graph/graph-view.js";
import { bar, barEnd, button, setOptions, tabs } from "../lib/controls.js";
import { type Child, closest, html, plural, setChildren } from "../lib/dom.js";
import { onChange, watch } from "../lib/signal.js";
import { type LoadedDag, stageNamed } from "../model/dag-model.js";
import { explainNode } from "../model/explain.js";
import { type Frame, frameAt, standIn } from "../model/history.js";
import { bandClass, lineOrigin, nodeOrigin } from "../model/origin.js";
import { dagModes, stages } from "../model/workspace.js";
import { Listing } from "../text/listing.js";
import type { Context } from "./context.js";
import { firstError, functionSelect, outputView, showOnly } from "./parts.js";
import { timelineView } from "./timeline.js";

/** The moment of a DAG's history that is shown. */
interface Moment {
  dag: Dag;
  stage: Stage;
  frame: Frame;
  selected: number;
}

function legend(): HTMLElement {
  const keys = ["data", "chain", "glue"].map((kind) => html("span", { class: `key ${kind}` }, kind));
  return html(
    "span",
    { class: "legend", title: "Values flow down. Chains order side effects; glue keeps nodes together." },
    ...keys,
  );
}

function asStage({ stage, frame }: Moment): Stage {
  return { ...stage, nodes: [...frame.nodes.values()], root: frame.root };
}

/** The SelectionDAG of the session's block at any stage and step, as a graph or as text. */
export class DagView {
  readonly element: HTMLElement;
  private readonly context: Context;
  private readonly graph: GraphView;
  private readonly listing: Listing;
  private readonly empty = html("div", { class: "empty" });
  private readonly stageTabs: HTMLElement;
  private readonly timeline: HTMLElement;
  private readonly blockSelect = html("select", { "aria-label": "Block", class: "code" });

  constructor(context: Context) {
    this.context = context;
    const { session, dag, layouter } = context;
    const { stage, step, node, dagMode } = session.state;
    this.graph = new GraphView(session, layouter, "Graph of nodes", legend());
    this.listing = new Listing(session, "Nodes as text");
    this.stageTabs = tabs("Stage", "stages", stages, stage);
    this.timeline = timelineView(context);
    const functions = functionSelect(session, dag.loaded, () => dag.loaded.value?.dag.function);
    const place = bar(functions, this.blockSelect, barEnd(tabs("Form", "segments", dagModes, dagMode)));
    this.element = outputView(
      session,
      place,
      this.stageTabs,
      this.graph.element,
      this.listing.element,
      this.empty,
      this.timeline,
    );
    showOnly(this.graph.element, this.bodies);
    this.listen();
    watch(
      [dag.loaded, stage, step, node, dagMode],
      session.job(() => this.render()),
    );
  }

  private get bodies(): HTMLElement[] {
    return [this.graph.element, this.listing.element, this.empty];
  }

  private listen(): void {
    const { session, dag } = this.context;
    const { stage, line } = session.state;
    this.blockSelect.addEventListener("change", () => {
      session.goToBlock(dag.loaded.value?.dag.function ?? "", Number(this.blockSelect.value));
    });
    this.graph.element.addEventListener("keydown", (event) => {
      const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!direction || event.defaultPrevented || !closest(event, "svg")) return;
      session.update({ stage: stages[stages.findIndex(([name]) => name === stage.value) + direction]?.[0] });
    });
    // The cursor may move within a block, which loads nothing but changes the part of a big graph that matters.
    onChange([line], () => {
      const moment = this.moment();
      if (moment && !this.graph.element.hidden) this.graph.show(this.scene(moment));
    });
  }

  private moment(): Moment | undefined {
    const { stage: name, step, node } = this.context.session.state;
    const loaded = this.context.dag.current;
    const stage = loaded && stageNamed(loaded.dag, name.value);
    if (!stage || (!loaded.complete && loaded.at.stage !== name.value)) return undefined;
    const frame = frameAt(loaded.dag, stage, stage.name === name.value ? step.value : -1);
    return { dag: loaded.dag, stage, frame, selected: standIn(loaded.dag, frame, node.value) };
  }

  private async render(): Promise<void> {
    const { session, dag } = this.context;
    const loaded = dag.current;
    if (!loaded) return;
    this.showBlocksAndStages(loaded);
    const moment = this.moment();
    const hasNone = loaded.dag.block < 0 || (loaded.complete && !moment);
    this.stageTabs.hidden = this.timeline.hidden = loaded.dag.block < 0;
    if (hasNone) {
      setChildren(this.empty, this.whyEmpty(loaded.dag));
      showOnly(this.empty, this.bodies);
    }
    if (!moment) return;
    if (moment.frame.step?.line && moment.selected < 0) session.chosen.value = lineOrigin(moment.frame.step.line);
    const asText = session.state.dagMode.value === "text";
    showOnly(asText ? this.listing.element : this.graph.element, this.bodies);
    if (asText) await this.showText(moment);
    else this.graph.show(this.scene(moment));
  }

  private showBlocksAndStages({ dag, complete }: LoadedDag): void {
    const blocks = dag.blocks.map(({ id, name }) => [String(id), `%${name || id}`] as const);
    setOptions(this.blockSelect, blocks, String(dag.block));
    this.blockSelect.hidden = blocks.length === 0;
    if (!complete) return;
    for (const tab of this.stageTabs.children as HTMLCollectionOf<HTMLElement>) {
      const stage = dag.stages.find(({ name }) => name === tab.dataset.value);
      tab.title = stage ? `${stage.title}: ${plural(stage.steps.length, "step")}` : "This stage did not run";
      tab.classList.toggle("idle", !stage?.steps.length);
    }
  }

  private whyEmpty(dag: Dag): Child[] {
    const { session } = this.context;
    const error = firstError(dag.diagnostics);
    if (error || !dag.function) return [html("p", {}, error || "Define a function to see its DAG.")];
    const toPasses = button("Show its passes", () => session.update({ view: "passes" }), { class: "outlined" });
    return [html("p", {}, `No DAG is built for @${dag.function}. GlobalISel selects on machine IR instead.`), toPasses];
  }

  private select({ dag, frame }: Moment, id: number): void {
    const { session } = this.context;
    const node = frame.nodes.get(id);
    session.update({ node: node ? id : -1, asmLine: 0 });
    session.chosen.value = node && nodeOrigin(dag, node);
  }

  private scene(moment: Moment): Scene {
    const { session } = this.context;
    const { dag, frame, selected } = moment;
    const onCursor = [...frame.nodes.values()].filter(({ lines, leaf }) => !leaf && lines?.includes(session.state.line.value));
    const stepped = frame.step
      ? [...frame.step.replacements, ...frame.step.added.map(({ id }) => id), ...frame.step.matched]
      : [];
    return {
      graph: dagGraph(dag, frame),
      subject: `${dag.function}.${dag.block}`,
      selected,
      focus: [...stepped, ...onCursor.map(({ id }) => id)],
      select: (id) => this.select(moment, id),
      explain(id, input) {
        const user = frame.nodes.get(id);
        const node = input === undefined ? user : frame.nodes.get(user?.operands[input]?.node ?? -1);
        const explanation = node && explainNode(session.reference.value, node);
        return explanation && { ...explanation, name: `t${node?.id}: ${node?.op}${node?.detail ?? ""}` };
      },
      dot: async () => (await session.compilers).views.stageDOT(asStage(moment)),
    };
  }

  private async showText(moment: Moment): Promise<void> {
    const { dag, frame, selected } = moment;
    const { views } = await this.context.session.compilers;
    const text = (await views.stageText(asStage(moment))).trimEnd();
    const ids = text.split("\n").map((line) => Number(line.match(/\bt(\d+): /)?.[1] ?? -1));
    this.listing.show({
      text,
      language: "dag",
      row(index) {
        const node = frame.nodes.get(ids[index] ?? -1);
        if (!node) return {};
        const classes = `${bandClass(node.lines?.[0])} ${stepClass(frame, node.id)} ${node.id === selected ? "selected" : ""}`;
        return { origin: nodeOrigin(dag, node), classes };
      },
      choose: (index) => this.select(moment, ids[index] ?? -1),
    });
  }
}
