// Turns a function's control-flow graph into boxes and links, and into DOT.

import type { CfgBlock, PassResult } from "../api/types.js";
import { type Box, clip, type Graph, type Link } from "./graph.js";

const [maxLines, lineLength] = [12, 30];

/** Register classes, flags and implicit operands would make a block too wide to see beside others. */
const clutter = /(?<=%\d+):\w+|\b(?:killed|dead) |,? (?:implicit|csr_|::).*|target-flags\(.*?\) /g;

function blockText(pass: PassResult, { first, end }: CfgBlock): string[] {
  const lines = (pass.text ?? []).slice(first, end).map(({ text }) => text.trim());
  return lines.filter((line) => line && !/^(?:[-\w.]+(?: \(.*\))?:$|successors:|liveins:|;)/.test(line));
}

function toBox(pass: PassResult, block: CfgBlock): Box {
  const lines = blockText(pass, block);
  const shown = lines.length > maxLines ? [...lines.slice(0, maxLines - 1), `… ${lines.length - maxLines + 1} more`] : lines;
  const details = shown.map((line) => clip(line.replace(clutter, ""), lineLength));
  return { id: block.id, name: "", title: clip(block.name, lineLength), details, inputs: [], outputs: [], classes: "block" };
}

/** Draws the blocks of a function after a pass. */
export function cfgGraph(pass: PassResult): Graph {
  const blocks = pass.cfg ?? [];
  const link = (from: number, to: number): Link => ({ from, output: 0, to, input: 0, kind: "data" });
  return {
    boxes: blocks.map((block) => toBox(pass, block)),
    links: blocks.flatMap(({ id, successors }) => successors.map((successor) => link(id, successor))),
  };
}

/** Writes the blocks of a function after a pass as DOT, with their whole text. */
export function cfgDot(pass: PassResult): string {
  const statements = (pass.cfg ?? []).flatMap((block) => {
    const lines = [`${block.name}:`, ...blockText(pass, block)];
    const label = lines.map((line) => `${line.replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;")}\\l`).join("");
    return [`b${block.id} [label="${label}"];`, ...block.successors.map((successor) => `b${block.id} -> b${successor};`)];
  });
  return `digraph cfg {\n  node [shape=box, fontname=monospace];\n${statements.map((line) => `  ${line}\n`).join("")}}\n`;
}
