// Replays the recorded rewrites of a DAG, and follows a node through them.

import type { Dag, DagNode, Stage, Step } from "../api/types.js";

/** A step with its place in the DAG's history. */
export interface PlacedStep {
  stage: Stage;
  index: number;
  step: Step;
}

/** A DAG at one moment. */
export interface Frame {
  nodes: Map<number, DagNode>;
  root: number;
  /** The step that has just happened, unless this is a stage's result. */
  step?: Step;
  /** The nodes that the step removed. They are still in `nodes`, so that one picture shows before and after. */
  removed: Set<number>;
}

/** Returns the DAG after a stage's step or, when there is no such step, after the whole stage. */
export function frameAt(dag: Dag, stage: Stage, index: number): Frame {
  const byId = (nodes: DagNode[] = []): Map<number, DagNode> => new Map(nodes.map((node) => [node.id, node]));
  const step = stage.steps[index];
  if (!step) return { nodes: byId(stage.nodes), root: stage.root, removed: new Set() };
  const nodes = byId(dag.stages[dag.stages.indexOf(stage) - 1]?.nodes);
  for (const replayed of stage.steps.slice(0, index + 1)) {
    for (const node of [...replayed.added, ...replayed.changed]) nodes.set(node.id, node);
    if (replayed !== step) for (const id of replayed.removed) nodes.delete(id);
  }
  return { nodes, root: step.root, step, removed: new Set(step.removed) };
}

function allSteps(dag: Dag): PlacedStep[] {
  return dag.stages.flatMap((stage) => stage.steps.map((step, index) => ({ stage, index, step })));
}

/** Lists the steps that made, changed or replaced a node and the nodes it descends from, the latest first. */
export function historyOf(dag: Dag, id: number): PlacedStep[] {
  const steps = allSteps(dag);
  // Constants and registers are shared by unrelated nodes, so following them would bring in everyone's history.
  const leaves = new Set(steps.flatMap(({ step }) => step.added.filter((node) => node.leaf).map((node) => node.id)));
  const family = new Set([id]);
  return steps.reverse().filter(({ step }) => {
    const [rewritten = -1] = step.matched;
    const shaped = step.added.some((node) => family.has(node.id)) || family.has(rewritten);
    if (!shaped && !step.replacements.some((node) => family.has(node))) return false;
    const endsTheNode = rewritten === id && step.removed.includes(id);
    if (shaped && !endsTheNode) {
      const consumed = step.matched.filter((node) => node === rewritten || step.removed.includes(node));
      for (const node of consumed) if (!leaves.has(node)) family.add(node);
    }
    return true;
  });
}

/** Finds the node that stands for another in a frame: itself, what replaced it, or what it was made from. */
export function standIn(dag: Dag, frame: Frame, id: number): number {
  if (id < 0 || frame.nodes.has(id)) return id;
  const steps = allSteps(dag).map(({ step }) => step);
  let later = id;
  for (const step of steps) {
    if (step.matched[0] === later || (step.matched.includes(later) && step.removed.includes(later))) {
      later = step.replacements[0] ?? later;
    }
    if (frame.nodes.has(later)) return later;
  }
  let earlier = id;
  for (const step of steps.reverse()) {
    if (step.added.some((node) => node.id === earlier)) earlier = step.matched[0] ?? earlier;
    if (frame.nodes.has(earlier)) return earlier;
  }
  return -1;
}
