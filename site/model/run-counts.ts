// How often each line ran.

import type { Run } from "../api/run-types.js";
import type { Result } from "../api/types.js";
import { assemblyOrigin } from "./origin.js";

/** Returns the count of each IR line: that of its most often run instruction. */
export function sourceCounts(result: Result, { counts }: Run): Map<number, number> {
  const byLine = new Map<number, number>();
  for (const [asmLine, count] of counts) {
    for (const line of assemblyOrigin(result, asmLine).lines) byLine.set(line, Math.max(byLine.get(line) ?? 0, count));
  }
  return byLine;
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** Writes a count in at most five characters. */
export function shortCount(count: number): string {
  return count < 100_000 ? String(count) : compact.format(count);
}

/** Says how long a run was. */
export function lengthOf({ steps, unit, instructions }: Run): string {
  const counted = (count: number, nouns: string): string =>
    `${count.toLocaleString("en")} ${count === 1 ? nouns.slice(0, -1) : nouns}`;
  return counted(steps, unit) + (unit === "packets" ? ` (${counted(instructions, "instructions")})` : "");
}
