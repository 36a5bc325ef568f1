import { expect, test } from "@playwright/test";
import { layOut } from "../../site/graph/layout/lay-out.js";

function randomProblem(seed: number, cyclic: boolean) {
  let state = seed;
  const below = (limit: number) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const boxes = Array.from({ length: 2 + below(60) }, () => ({ width: 40 + 2 * below(60), height: 30 + 2 * below(20) }));
  const edges = Array.from({ length: below(2 * boxes.length) }, () => {
    const to = 1 + below(boxes.length - 1);
    return {
      from: below(cyclic ? boxes.length : to),
      to,
      fromOffset: 10 * below(3) - 10,
      toOffset: 10 * below(3) - 10,
      weight: 1,
    };
  });
  return { boxes, edges };
}

test("boxes never overlap or hide an edge, and without cycles each edge runs down from port to port", () => {
  for (let seed = 1; seed <= 60; seed++) {
    const cyclic = seed % 2 === 0;
    const { boxes, edges } = randomProblem(seed, cyclic);
    const { centres, curves, width, height } = layOut({ boxes, edges });
    const placed = boxes.map((box, index) => ({ ...box, x: centres[index][0], y: centres[index][1] }));
    const overlap = (a, b) => 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;
    const points = curves.flat().map(([x, y]) => ({ x, y, width: 0, height: 0 }));
    expect(placed.filter((a) => [...placed, ...points].some((b) => a !== b && overlap(a, b)))).toEqual([]);
    expect(placed.filter((box) => box.x + box.width / 2 > width || box.y + box.height / 2 > height)).toEqual([]);
    if (cyclic) continue;
    const port = (box, offset, side) => [box.x + offset, box.y + (side * box.height) / 2];
    const ends = edges.map((edge) => [port(placed[edge.from], edge.fromOffset, 1), port(placed[edge.to], edge.toOffset, -1)]);
    expect(curves.map((curve) => [curve[0], curve.at(-1)])).toEqual(ends);
    expect(ends.filter(([start, end]) => start[1] >= end[1])).toEqual([]);
  }
});

test("a tree has no crossing, whatever the order of its boxes", () => {
  const boxes = Array.from({ length: 7 }, () => ({ width: 60, height: 40 }));
  const operands = { 4: [3, 0], 5: [1, 2], 6: [5, 4] };
  const edges = Object.entries(operands).flatMap(([to, pair]) =>
    pair.map((from, port) => ({ from, to: Number(to), fromOffset: 0, toOffset: 30 * port - 15, weight: 1 })),
  );
  const { centres } = layOut({ boxes, edges });
  expect([0, 1, 2, 3].sort((a, b) => centres[a][0] - centres[b][0])).toEqual([1, 2, 3, 0]);
});
