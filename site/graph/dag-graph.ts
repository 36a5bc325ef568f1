// Turns a SelectionDAG into boxes and links.

import type { Dag, DagNode } from "../api/types.js";
import type { Frame } from "../model/history.js";
import { bandClass, nodeOrigin } from "../model/origin.js";
import { type Box, clip, type Graph, type Link } from "./graph.js";

/** A node with more operands than this, such as a wide TokenFactor, is drawn without input ports. */
const maxPorts = 24;
const [portLength, inlineDetailLength, detailLength] = [22, 12, 36];

/** Constants, registers, symbols and the entry token have many users; drawn as nodes they would tangle the graph. */
function isInline(node: DagNode): boolean {
  return node.leaf === true || node.op === "EntryToken";
}

/** Names a leaf briefly, as "8" or "$v0". Its hover text has the rest. */
function inlineLabel(node: DagNode): string {
  if (node.op === "EntryToken") return "entry";
  const detail = node.detail?.trim().replace(/^<(.*)>$/, "$1");
  return detail?.replace(/target-flags\((?:mips-|hexagon-)?(.*?)\)/, "$1") || node.op;
}

/** Returns the class that says what a frame's step did to a node, or "". */
export function stepClass({ step, removed }: Frame, id: number): string {
  if (removed.has(id)) return step?.matched.includes(id) ? "removed matched" : "removed";
  if (step?.added.some((node) => node.id === id)) return "added";
  return step?.matched.includes(id) ? "matched" : "";
}

function toBox(dag: Dag, frame: Frame, node: DagNode): Box {
  const detail = node.detail?.trim() ?? "";
  const inputs = node.operands.map((edge) => {
    const operand = frame.nodes.get(edge.node);
    return operand && isInline(operand) ? clip(inlineLabel(operand), portLength) : "";
  });
  const short = detail.length <= inlineDetailLength;
  return {
    id: node.id,
    name: node.order ? `${node.order}. t${node.id}` : `t${node.id}`,
    title: short ? node.op + (detail.startsWith("<") || !detail ? detail : ` ${detail}`) : node.op,
    details: short ? [] : [clip(detail.replace(/^<(?:Mem:)?(.*)>$/, "$1"), detailLength)],
    inputs: inputs.length > maxPorts ? [] : inputs,
    outputs: node.types.length > maxPorts ? [] : node.types,
    classes: `${bandClass(node.lines?.[0])} ${node.machine ? "machine" : ""} ${stepClass(frame, node.id)}`,
    origin: nodeOrigin(dag, node),
  };
}

/** Draws a frame with values flowing down, from each result to the operands that use it. */
export function dagGraph(dag: Dag, frame: Frame): Graph {
  const all = [...frame.nodes.values()];
  const nodes = all.filter((node) => !isInline(node) || node.id === frame.root || node.id === frame.step?.matched[0]);
  const links = nodes.flatMap((user) =>
    user.operands.flatMap(({ node: from, result }, input): Link[] => {
      const operand = frame.nodes.get(from);
      if (!operand || isInline(operand)) return [];
      const type = operand.types[result];
      const kind = type === "ch" ? "chain" : type === "glue" ? "glue" : "data";
      return [{ from, output: result, to: user.id, input, kind, classes: frame.removed.has(user.id) ? "removed" : "" }];
    }),
  );
  return { boxes: nodes.map((node) => toBox(dag, frame, node)), links };
}
