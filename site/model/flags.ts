// Edits to the flags field that controls make on the user's behalf. The compiler alone parses flags in full.

import { targets } from "./workspace.js";

/** What -disable-rule and -disable-pass switch off. */
export type Switchable = "rule" | "pass";

const targetFlag = /(?:^|\s)--?(?:mtriple|march)[= ]\s*(\w+)\S*/g;

function disableFlag(kind: Switchable): RegExp {
  return new RegExp(`(?:^|\\s)--?disable-${kind}[= ]\\s*(\\S*)`, "g");
}

/** Returns the page's target that the flags name, if any. */
export function targetIn(flags: string): string | undefined {
  const named = [...flags.matchAll(targetFlag)].at(-1)?.[1];
  return targets.find(([target]) => target === named)?.[0];
}

/** Removes -mtriple and -march. */
export function withoutTarget(flags: string): string {
  return flags.replace(targetFlag, "").trim();
}

/** Adds the chosen target to the flags, unless they name one themselves. */
export function withTarget(flags: string, target: string): string {
  return (target && flags.search(targetFlag) < 0 ? `-mtriple=${target} ${flags}` : flags).trim();
}

/** Lists the rules or passes that the flags switch off. */
export function disabledIn(flags: string, kind: Switchable): string[] {
  return [...flags.matchAll(disableFlag(kind))].flatMap((match) => match[1]?.split(",") ?? []).filter(Boolean);
}

/** Returns the flags with a rule or pass switched off if it was on, and on if it was off. */
export function toggleDisabled(flags: string, kind: Switchable, name: string): string {
  const names = new Set(disabledIn(flags, kind));
  if (!names.delete(name)) names.add(name);
  const rest = flags.replace(disableFlag(kind), "");
  return (names.size > 0 ? `${rest} -disable-${kind}=${[...names].join(",")}` : rest).trim();
}

/** Returns the shell command that compiles a file with the flags. */
export function commandLine(flags: string, file: string): string {
  const quote = (word: string): string => (/^[\w=,.+:@%/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return ["dagbolt", ...flags.split(/\s+/).filter(Boolean), file, "-o", "-"].map(quote).join(" ");
}
