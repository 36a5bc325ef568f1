// The directed graphs that the page draws, whatever they stand for, and the size of their boxes.

import type { Origin } from "../model/origin.js";

/** A node of a graph: a row of input ports, a title, lines of detail and a row of output ports. */
export interface Box {
  id: number;
  /** The short name before the title, such as "t5". */
  name: string;
  title: string;
  details: string[];
  inputs: string[];
  outputs: string[];
  classes: string;
  origin?: Origin;
}

/** An edge from an output port down to an input port. A port that the box lacks means the box as a whole. */
export interface Link {
  from: number;
  output: number;
  to: number;
  input: number;
  kind: "data" | "chain" | "glue";
  /** Further classes for drawing it. */
  classes?: string;
}

/** Boxes and the links between them. */
export interface Graph {
  boxes: Box[];
  links: Link[];
}

/** The measures of a box in pixels. The widths of characters follow the font sizes in graph.css. */
export const metrics = { character: 7.25, smallCharacter: 6.05, padding: 7, portRow: 15, titleRow: 22, detailRow: 14 };

/** The size of a box and the width of each port. */
export interface Shape {
  width: number;
  height: number;
  bodyHeight: number;
  inputs: number[];
  outputs: number[];
}

/** Shortens a text to a number of characters. */
export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Measures a box. */
export function measure({ name, title, details, inputs, outputs }: Box): Shape {
  const small = (text: string): number => Math.ceil(text.length * metrics.smallCharacter) + 2 * metrics.padding;
  const titleWidth = Math.ceil(`${name} ${title}`.length * metrics.character) + 2 * metrics.padding;
  const width = Math.max(titleWidth, ...details.map(small), sum(inputs.map(small)), sum(outputs.map(small)));
  const stretch = (ports: string[]): number[] => {
    const spare = width - sum(ports.map(small));
    return ports.map((port, index) => small(port) + Math.floor((spare + index) / ports.length));
  };
  const bodyHeight = metrics.titleRow + details.length * metrics.detailRow;
  const height = bodyHeight + (Math.sign(inputs.length) + Math.sign(outputs.length)) * metrics.portRow;
  return { width, height, bodyHeight, inputs: stretch(inputs), outputs: stretch(outputs) };
}

/** Keeps the `limit` boxes nearest to some centres. Those with a neighbour left out get the class "frontier". */
export function neighbourhood({ boxes, links }: Graph, centres: number[], limit: number): Graph {
  const neighbours = new Map<number, number[]>(boxes.map(({ id }) => [id, []]));
  for (const { from, to } of links) {
    neighbours.get(from)?.push(to);
    neighbours.get(to)?.push(from);
  }
  const kept = new Set<number>();
  const keep = (id: number): void => {
    if (kept.size < limit && neighbours.has(id)) kept.add(id);
  };
  centres.forEach(keep);
  // A Set's iterator also visits what is added meanwhile, which makes this a breadth-first walk.
  for (const id of kept) neighbours.get(id)?.forEach(keep);
  for (const { id } of boxes) keep(id);
  const isFrontier = (id: number): boolean => neighbours.get(id)?.some((other) => !kept.has(other)) ?? false;
  return {
    boxes: boxes
      .filter(({ id }) => kept.has(id))
      .map((box) => (isFrontier(box.id) ? { ...box, classes: `${box.classes} frontier` } : box)),
    links: links.filter(({ from, to }) => kept.has(from) && kept.has(to)),
  };
}
