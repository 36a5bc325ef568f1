import { type Box, type Graph, type Link, measure, metrics } from "./graph.js";

/** A position in pixels. */
export type Point = readonly [x: number, y: number];

/** Where a graph's parts go, in the order of its boxes and links. */
export interface Layout {
  width: number;
  height: number;
  centres: Point[];
  /** The control points of each link's Bézier curves. */
  curves: Point[][];
}

interface GraphvizOutput {
  bb: string;
  objects?: { name: string; pos: string }[];
  edges?: { id: string; pos?: string }[];
}

const timeout = 30_000;

/** Above this many boxes, Graphviz is told to settle for a rougher layout. */
const carefulLayoutBoxes = 120;

function cell(width: number, height: number, port = ""): string {
  return `<TD ${port && `PORT="${port}"`} WIDTH="${width}" HEIGHT="${height}" FIXEDSIZE="TRUE"></TD>`;
}

function table(rows: string[]): string {
  return `<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0">${rows.map((row) => `<TR>${row}</TR>`).join("")}</TABLE>`;
}

function boxLabel(box: Box): string {
  const { width, bodyHeight, inputs, outputs } = measure(box);
  const ports = (widths: number[], prefix: string): string[] =>
    widths.length > 0 ? [`<TD>${table([widths.map((w, index) => cell(w, metrics.portRow, prefix + index)).join("")])}</TD>`] : [];
  return table([...ports(inputs, "i"), cell(width, bodyHeight), ...ports(outputs, "o")]);
}

/** Writes a graph's geometry as DOT. It holds no text of the user's, and graphs that differ only in text share it. */
function toDot({ boxes, links }: Graph): string {
  const indices = new Map(boxes.map(({ id }, index) => [id, index]));
  const edge = ({ from, output, to, input, kind }: Link, index: number): string => {
    const [tail, head] = [indices.get(from) ?? 0, indices.get(to) ?? 0];
    const tailPort = boxes[tail]?.outputs[output] === undefined ? "" : `:o${output}:s`;
    const headPort = boxes[head]?.inputs[input] === undefined ? "" : `:i${input}:n`;
    return `${tail}${tailPort} -> ${head}${headPort} [id=${index} weight=${kind === "glue" ? 4 : 1}]`;
  };
  return `digraph {
    graph [ranksep=0.36 nodesep=0.24 ${boxes.length > carefulLayoutBoxes ? "nslimit=2 mclimit=0.3" : ""}]
    node [shape=plain]
    edge [arrowhead=none]
    ${boxes.map((box, index) => `${index} [label=<${boxLabel(box)}>]`).join("\n")}
    ${links.map(edge).join("\n")}
  }`;
}

function readLayout({ bb, objects = [], edges = [] }: GraphvizOutput): Layout {
  const point = (text: string): Point => {
    const [x = 0, y = 0] = text.split(",").map(Number);
    return [x, y];
  };
  const [left = 0, top = 0, right = 0, bottom = 0] = bb.split(",").map(Number);
  const layout: Layout = { width: right - left, height: Math.abs(bottom - top), centres: [], curves: [] };
  for (const { name, pos } of objects) layout.centres[Number(name)] = point(pos);
  for (const { id, pos } of edges) layout.curves[Number(id)] = pos?.split(" ").map(point) ?? [];
  return layout;
}

/** Lays graphs out with Graphviz in a worker of its own, so that nothing else waits for it. */
export class Layouter {
  private readonly scriptUrl: string | URL;
  private worker?: Promise<Worker>;
  private queue: Promise<unknown> = Promise.resolve();
  private last?: { dot: string; layout: Layout };

  /** `scriptUrl` is where layout.js is. It is fetched at the first need. */
  constructor(scriptUrl: string | URL) {
    this.scriptUrl = scriptUrl;
  }

  /** Starts the worker ahead of the first graph. */
  prepare(): void {
    this.layOut({ boxes: [], links: [] }).catch(() => {});
  }

  /** Finds a place for each box and a curve for each link. */
  async layOut(graph: Graph): Promise<Layout> {
    const dot = toDot(graph);
    if (this.last?.dot === dot) return this.last.layout;
    const outcome = this.queue.then(() => this.run(dot));
    this.queue = outcome.catch(() => {});
    this.last = { dot, layout: readLayout(await outcome) };
    return this.last.layout;
  }

  private async start(): Promise<Worker> {
    const response = await fetch(this.scriptUrl);
    if (!response.ok) throw new Error(`the server answered ${response.status} for ${this.scriptUrl}`);
    const script = new Blob([await response.blob()], { type: "text/javascript" });
    return new Worker(URL.createObjectURL(script), { name: "graphviz" });
  }

  private async run(dot: string): Promise<GraphvizOutput> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      this.worker ??= this.start();
      const worker = await this.worker;
      return await new Promise((resolve, reject) => {
        timer = setTimeout(reject, timeout, new Error(`it took over ${timeout / 1000} s`));
        worker.onerror = (): void => reject(new Error("its worker could not start"));
        worker.onmessage = ({ data }): void => (typeof data === "string" ? reject(new Error(data)) : resolve(data));
        worker.postMessage(dot);
      });
    } catch (cause) {
      this.worker?.then((worker) => worker.terminate()).catch(() => {});
      this.worker = undefined;
      throw new Error(`The graph could not be laid out: ${cause instanceof Error ? cause.message : cause}`, { cause });
    } finally {
      clearTimeout(timer);
    }
  }
}
