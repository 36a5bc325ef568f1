/** A line of a diff: its index in the old text, in the new text, or in both. The other index is -1. */
export type DiffLine = readonly [before: number, after: number];

/** Past this many edits the whole text counts as replaced, which bounds time and memory. */
const maxEdits = 1000;

/** Finds a shortest edit script with Myers's algorithm. It returns the pairs of equal lines, in order. */
function commonLines(before: string[], after: string[]): DiffLine[] {
  // rounds[d][k + d] is the furthest index in `before` that d edits reach on the diagonal k.
  const rounds: Int32Array[] = [];
  const reach = (d: number, k: number): number => rounds[d]?.[k + d] ?? -1;
  const inserts = (d: number, k: number): boolean => k === -d || (k !== d && reach(d - 1, k - 1) < reach(d - 1, k + 1));
  const start = (d: number, k: number): number => (d === 0 ? 0 : inserts(d, k) ? reach(d - 1, k + 1) : reach(d - 1, k - 1) + 1);
  const goal = before.length - after.length;
  while (reach(rounds.length - 1, goal) < before.length) {
    const d = rounds.length;
    if (d > maxEdits) return [];
    const round = new Int32Array(2 * d + 1).fill(-1);
    for (let k = -d; k <= d; k += 2) {
      let x = start(d, k);
      while (x < before.length && before[x] === after[x - k]) x++;
      round[k + d] = x;
    }
    rounds.push(round);
  }
  const pairs: DiffLine[] = [];
  for (let d = rounds.length - 1, k = goal; d >= 0; k += inserts(d, k) ? 1 : -1, d--) {
    for (let x = reach(d, k) - 1; x >= start(d, k); x--) pairs.push([x, x - k]);
  }
  return pairs.reverse();
}

/** Compares two texts line by line. In each changed stretch the removed lines come before the added ones. */
export function diffLines(before: string[], after: string[]): DiffLine[] {
  // Lines that one side alone has cannot match, and leaving them out keeps most real diffs far below the bound.
  const shared = (lines: string[], others: Set<string>): number[] =>
    lines.flatMap((line, index) => (others.has(line) ? index : []));
  const [left, right] = [shared(before, new Set(after)), shared(after, new Set(before))];
  const pairs = commonLines(
    left.map((index) => before[index] ?? ""),
    right.map((index) => after[index] ?? ""),
  );
  const lines: DiffLine[] = [];
  let [x, y] = [0, 0];
  const advance = (toX: number, toY: number): void => {
    while (x < toX) lines.push([x++, -1]);
    while (y < toY) lines.push([-1, y++]);
  };
  for (const [i, j] of pairs) {
    advance(left[i] ?? x, right[j] ?? y);
    lines.push([x++, y++]);
  }
  advance(before.length, after.length);
  return lines;
}

/** Puts each removed line of a diff beside an added one, for showing two texts side by side. */
export function sideBySide(diff: DiffLine[]): DiffLine[] {
  const rows: [number, number][] = [];
  let unpaired = 0;
  for (const [before, after] of diff) {
    const partner = before < 0 ? rows[unpaired] : undefined;
    if (partner) partner[1] = after;
    else rows.push([before, after]);
    if (partner) unpaired++;
    else if (after >= 0) unpaired = rows.length;
  }
  return rows;
}
