// The layout's input and output. It is a layered layout after Sugiyama, in which edges start and end at ports.

/** A position in pixels. */
export type Point = readonly [x: number, y: number];

/** An edge between boxes, which are named by their indices. */
export interface Edge {
  from: number;
  to: number;
  /** How far right of its box's middle each end is. */
  fromOffset: number;
  toOffset: number;
  /** How much it matters that the edge is short and straight. */
  weight: number;
}

/** The geometry of a graph, without its text. */
export interface Problem {
  boxes: { width: number; height: number }[];
  edges: Edge[];
}

/** Where a graph's parts go, in the order of its boxes and edges. */
export interface Layout {
  width: number;
  height: number;
  centres: Point[];
  /** The control points of each edge's cubic Bézier curves. */
  curves: Point[][];
}

/** Reads an element that is known to exist. */
export function at<T>(list: readonly T[], index: number): T {
  const element = list[index];
  if (element === undefined) throw new RangeError(`there is no element ${index}`);
  return element;
}
