import { button, copyButton } from "../lib/controls.js";
import { onChange, watch } from "../lib/signal.js";
import type { Session } from "../model/session.js";
import { decodeLink, encodeLink, isLink } from "../model/share-link.js";
import { defaultWorkspace, maxWorkspaceBytes, type Workspace } from "../model/workspace.js";
import { Drafts } from "./drafts.js";
import type { Notices } from "./notices.js";
import type { Draft } from "./storage.js";

/** Unlike File.text, a FileReader follows a byte-order mark, so that UTF-16 from a PowerShell redirect reads right. */
function readText(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = (): void => resolve(String(reader.result));
    reader.onerror = (): void => reject(reader.error);
    reader.readAsText(file);
  });
}

/** The ways in which texts enter and leave the page: examples, drafts, files and links. None destroys the user's text. */
export class Documents {
  readonly drafts: Drafts;
  private readonly session: Session;
  private readonly notices: Notices;
  /** The workspace that the link in the address bar holds, as JSON. */
  private linked?: string;

  constructor(session: Session, notices: Notices) {
    this.session = session;
    this.notices = notices;
    this.drafts = new Drafts(session);
    watch([this.drafts.atRisk], () => {
      const warning = "This browser's storage is full or switched off. Download your text before you close the tab.";
      if (this.drafts.atRisk.value) notices.show("storage", warning);
      else notices.hide("storage");
    });
    addEventListener("hashchange", () => this.openLink());
    onChange(Object.values(session.state), () => {
      if (this.linked !== undefined && this.linked !== JSON.stringify(session.snapshot())) this.dropLink();
    });
    this.acceptDroppedFiles();
  }

  /** Opens a workspace, and offers the way back to the user's own text. */
  open(workspace: Workspace, draft?: Draft): void {
    const left = this.drafts.open(workspace, draft);
    this.notices.hide("fault");
    if (draft) this.notices.hide("open");
    if (!left || left.workspace.source === workspace.source) return;
    const back = button("Go back to it", () => this.open(left.workspace, left), { class: "link" });
    this.notices.show("open", "Your text is kept, under Examples. ", back);
  }

  /** Opens a file with the present target and flags. */
  async openFile(file: File): Promise<void> {
    try {
      if (file.size > maxWorkspaceBytes) throw new Error(`it is larger than the limit of ${maxWorkspaceBytes >> 20} MB`);
      const { target, flags, view, showDirectives, showUnusedLabels, showComments } = this.session.snapshot();
      const kept = { target, flags, view, showDirectives, showUnusedLabels, showComments };
      const source = await readText(file);
      this.open({ ...defaultWorkspace, ...kept, source });
      if (source.includes("\ufffd")) {
        this.notices.show(
          "fault",
          `${file.name} is not all UTF-8. The other bytes became \ufffd, which changes a name or a string that holds one.`,
        );
      }
    } catch (error) {
      this.notices.show("fault", `Could not open ${file.name}: ${(error as Error).message}.`);
    }
  }

  /** Opens the share link in the address bar, if there is one. */
  async openLink(): Promise<void> {
    if (!isLink(location.hash)) return;
    try {
      this.open(await decodeLink(location.hash));
      this.linked = JSON.stringify(this.session.snapshot());
    } catch (error) {
      this.notices.show("fault", `${(error as Error).message} Your own text is unchanged.`);
      this.dropLink();
    }
  }

  /** Makes a button that copies a link to the present workspace. */
  shareButton(label: string, title: string, style: string): HTMLButtonElement {
    const explain = (error: unknown): void => {
      const refused = "The browser would not copy the link. Copy it from the address bar.";
      this.notices.show("share", error instanceof RangeError ? error.message : refused);
    };
    const element = copyButton(label, title, () => this.share(), explain);
    element.classList.add(style);
    return element;
  }

  /** Puts a link to the present workspace in the address bar, and returns it. */
  private async share(): Promise<string> {
    this.notices.hide("share");
    const workspace = this.session.snapshot();
    history.replaceState(history.state, "", await encodeLink(workspace));
    this.linked = JSON.stringify(workspace);
    return location.href;
  }

  /** A link that no longer holds what the page shows would bring the old state back on a reload. */
  private dropLink(): void {
    this.linked = undefined;
    history.replaceState(history.state, "", location.href.split("#", 1)[0]);
  }

  private acceptDroppedFiles(): void {
    addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    const drop = (event: DragEvent): void => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      event.stopPropagation();
      void this.openFile(file);
    };
    // Capturing keeps the editor from inserting the file into the present text.
    addEventListener("drop", drop, { capture: true });
  }
}
