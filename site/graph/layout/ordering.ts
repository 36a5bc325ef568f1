import type { Slot, Tie } from "./layers.js";

const sweeps = 12;

/** Says where along the other layer a tie ends: at its slot's index, and within the slot at its port. */
function farEnd({ other, otherOffset }: Tie): number {
  return other.index + otherOffset / (other.width + 1);
}

function renumber(layer: Slot[]): void {
  layer.forEach((slot, index) => {
    slot.index = index;
  });
}

/** Sorts a layer by the mean place of each slot's neighbours on one side. A slot with none there keeps its place. */
function sortByNeighbours(layer: Slot[], side: "above" | "below"): void {
  const tied = layer.filter((slot) => slot[side].length > 0);
  const mean = (ties: Tie[]): number => ties.reduce((total, tie) => total + farEnd(tie), 0) / ties.length;
  const places = tied.map(({ index }) => index);
  tied.sort((a, b) => mean(a[side]) - mean(b[side]));
  tied.forEach((slot, rank) => {
    layer[places[rank] ?? 0] = slot;
  });
  renumber(layer);
}

/** Counts the crossings between the edges of two slots, if the first is on the left. */
function crossingsBetween(left: Slot, right: Slot): number {
  let count = 0;
  for (const side of ["above", "below"] as const) {
    for (const a of left[side]) for (const b of right[side]) if (farEnd(a) > farEnd(b)) count++;
  }
  return count;
}

function swapNeighbours(layer: Slot[]): void {
  for (const [index, right] of layer.entries()) {
    const left = layer[index - 1];
    if (!left || crossingsBetween(right, left) >= crossingsBetween(left, right)) continue;
    [layer[index - 1], layer[index]] = [right, left];
    [right.index, left.index] = [index - 1, index];
  }
}

function crossingsBelow(layer: Slot[]): number {
  const ends = layer.flatMap(({ below }) => below.toSorted((a, b) => a.offset - b.offset || farEnd(a) - farEnd(b)).map(farEnd));
  const sorted: number[] = [];
  let count = 0;
  for (const end of ends) {
    const place = sorted.findLastIndex((other) => other <= end) + 1;
    count += sorted.length - place;
    sorted.splice(place, 0, end);
  }
  return count;
}

/** Reorders each layer so that few edges cross, sweeping down and up and keeping the best order met. */
export function reduceCrossings(layers: Slot[][]): void {
  const measure = (): { count: number; layers: Slot[][] } => ({
    count: layers.reduce((total, layer) => total + crossingsBelow(layer), 0),
    layers: layers.map((layer) => [...layer]),
  });
  let best = measure();
  for (let sweep = 0; sweep < sweeps && best.count > 0; sweep++) {
    const down = sweep % 2 === 0;
    for (const layer of down ? layers : layers.toReversed()) sortByNeighbours(layer, down ? "above" : "below");
    layers.forEach(swapNeighbours);
    const now = measure();
    if (now.count < best.count) best = now;
  }
  layers.splice(0, layers.length, ...best.layers);
  layers.forEach(renumber);
}
