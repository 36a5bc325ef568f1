import type { Layouter } from "../graph/layouter.js";
import { DagModel } from "../model/dag-model.js";
import { PassesModel } from "../model/passes-model.js";
import { RunModel } from "../model/run-model.js";
import type { Session } from "../model/session.js";

/** What the views of one session share. */
export interface Context {
  session: Session;
  dag: DagModel;
  passes: PassesModel;
  run: RunModel;
  layouter: Layouter;
}

/** Makes the context for a session's views. Many sessions can share one layouter. */
export function createContext(session: Session, layouter: Layouter): Context {
  return { session, layouter, dag: new DagModel(session), passes: new PassesModel(session), run: new RunModel(session) };
}
