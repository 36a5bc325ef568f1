import { debounce } from "../lib/latest.js";
import { onChange, Signal } from "../lib/signal.js";
import type { Session } from "../model/session.js";
import type { Workspace } from "../model/workspace.js";
import { type Draft, readDraft, readDrafts, readTab, writeDraft, writeTab } from "./storage.js";

const saveDelay = 300;

function newestFirst(drafts: Draft[]): Draft[] {
  return drafts.sort((a, b) => b.savedAt - a.savedAt);
}

/** Returns what to open without a link: this tab's text after a reload, or else the text last written in any tab. */
export function lastWorkspace(): Workspace | undefined {
  return (readTab()?.current ?? newestFirst(readDrafts())[0])?.workspace;
}

/**
 * Keeps every text that the user writes. A tab writes only to a draft that it started or was told to open, and only
 * while no other tab has written there; otherwise it starts a new one. Opening anything else leaves the draft behind,
 * whole. Nothing is deleted unless the user asks.
 */
export class Drafts {
  /** Whether some text is held by this tab alone, because localStorage would not take it. */
  readonly atRisk = new Signal(false);
  private readonly session: Session;
  private readonly unstored: Map<string, Draft>;
  private id: string;
  private writtenAt: number;
  /** The source as it was opened. Until it changes, there is nothing of the user's to keep. */
  private opened: string;

  constructor(session: Session) {
    const tab = readTab();
    this.session = session;
    this.id = tab?.current.id ?? "";
    this.writtenAt = tab?.writtenAt ?? 0;
    this.unstored = new Map(tab?.unstored.map((draft) => [draft.id, draft]));
    this.opened = session.state.source.value;
    this.atRisk.value = this.unstored.size > 0;
    const saveSoon = debounce(() => this.save(), saveDelay);
    onChange(Object.values(session.state), saveSoon);
    document.addEventListener("visibilitychange", () => this.save());
    addEventListener("pagehide", () => this.save());
    addEventListener("beforeunload", (event) => {
      this.save();
      if (this.atRisk.value) event.preventDefault();
    });
  }

  /** Lists the drafts, the newest first. */
  list(): Draft[] {
    this.save();
    return newestFirst([...this.unstored.values(), ...readDrafts().filter(({ id }) => !this.unstored.has(id))]);
  }

  /** Opens a workspace. If the user had written the text that it replaces, that draft is returned. */
  open(workspace: Workspace, draft?: Draft): Draft | undefined {
    const left = this.save();
    this.id = draft?.id ?? "";
    this.writtenAt = draft?.savedAt ?? 0;
    this.opened = workspace.source;
    this.session.update(workspace);
    this.session.chosen.value = undefined;
    this.save();
    return left.id && left.id !== this.id ? left : undefined;
  }

  /** Deletes a draft. If it is the open one, the text stays in the editor. */
  delete(id: string): void {
    writeDraft(id, undefined);
    this.unstored.delete(id);
    if (id === this.id) [this.id, this.opened] = ["", this.session.state.source.value];
    this.save();
  }

  private save(): Draft {
    const workspace = this.session.snapshot();
    const stored = this.id ? readDraft(this.id) : undefined;
    const takenOver = stored !== undefined && stored.savedAt > this.writtenAt;
    if (takenOver || (!this.id && workspace.source !== this.opened)) {
      this.id = crypto.getRandomValues(new BigUint64Array(1)).join("");
    }
    const current = { id: this.id, savedAt: Date.now(), workspace };
    const unchanged =
      !takenOver && !this.unstored.has(this.id) && JSON.stringify(stored?.workspace) === JSON.stringify(workspace);
    if (this.id && !unchanged) this.store(current);
    this.atRisk.value = this.unstored.size > 0;
    writeTab({ current, writtenAt: this.writtenAt, unstored: [...this.unstored.values()] });
    return current;
  }

  private store(draft: Draft): void {
    this.writtenAt = draft.savedAt;
    if (writeDraft(draft.id, draft)) this.unstored.delete(draft.id);
    else this.unstored.set(draft.id, draft);
  }
}
