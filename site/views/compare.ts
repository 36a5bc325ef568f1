import type { Run } from "../api/run-types.js";
import { LineKind, type Result } from "../api/types.js";
import { bar, boundInput, boundSelect, button } from "../lib/controls.js";
import { type DiffLine, diffLines, sideBySide } from "../lib/diff.js";
import { html, plural, setChildren } from "../lib/dom.js";
import { watch } from "../lib/signal.js";
import { countCode, type FilteredAssembly, filterAssembly } from "../model/assembly-filter.js";
import { withTarget } from "../model/flags.js";
import { lengthOf, shortCount } from "../model/run-counts.js";
import { hasEnded, type RunModel } from "../model/run-model.js";
import type { Session } from "../model/session.js";
import { targets, type Workspace } from "../model/workspace.js";
import { Listing } from "../text/listing.js";
import { assemblyLanguage, assemblyRow, filtersOf } from "./assembly-rows.js";
import { firstError, outputView } from "./parts.js";

/** One of the two outputs. */
class Side {
  readonly element: HTMLElement;
  readonly listing: Listing;
  private readonly heading = html("div", { class: "side-heading" });
  private readonly ran = html("span", { class: "ran" });
  /** How often each line of the whole assembly ran. */
  private counts = new Map<number, number>();
  /** The index of this side in a DiffLine. */
  private readonly index: 0 | 1;

  constructor(session: Session, index: 0 | 1) {
    this.index = index;
    this.listing = new Listing(session, index === 0 ? "This output" : "The other output");
    this.element = html("div", { class: "view" }, this.heading, this.listing.element);
  }

  /** Adds the counts of a run, or takes them away. */
  showRun(run: Run | undefined): void {
    const ended = run?.status === "returned" || run?.status === "exited";
    this.ran.textContent = !run || run.status === "refused" ? "" : `${ended ? "ran" : "stopped after"} ${lengthOf(run)}`;
    this.counts = new Map(run?.counts);
    this.listing.refresh();
  }

  show(
    flags: string,
    result: Result,
    { texts, indices }: FilteredAssembly,
    rows: DiffLine[],
    differs: (row: DiffLine) => boolean,
  ): void {
    const { instructions, packets } = countCode(result);
    const error = firstError(result.diagnostics);
    const counts = plural(instructions, "instruction") + (packets > 0 ? `, ${plural(packets, "packet")}` : "");
    setChildren(this.heading, [
      html("code", {}, flags),
      html("strong", { class: error ? "error" : "counts" }, error || counts),
      this.ran,
    ]);
    this.listing.show({
      text: rows.map((row) => texts[row[this.index]] ?? "").join("\n"),
      language: assemblyLanguage(result),
      sourceLine: (at) => result.lines.source[indices[rows[at]?.[this.index] ?? -1] ?? -1],
      row: (at) => {
        const row = rows[at];
        const index = row && indices[row[this.index]];
        if (!row || index === undefined) return { classes: "gap" };
        const changed = differs(row) && result.lines.kind[index] !== LineKind.blank;
        const [sign, classes] = !changed ? ["", ""] : this.index === 0 ? ["−", "deleted"] : ["+", "inserted"];
        // Node numbers belong to one compilation, so only IR lines link the two sides to the rest.
        const { origin } = assemblyRow(result, index);
        const count = this.counts.get(index + 1);
        return { origin: origin && { ...origin, node: -1 }, classes, margin: sign, tag: count ? `${shortCount(count)}×` : "" };
      },
    });
  }
}

function scrollTogether(a: HTMLElement, b: HTMLElement): void {
  const follow = (leader: HTMLElement, follower: HTMLElement): void =>
    leader.addEventListener("scroll", () => {
      follower.scrollTop = leader.scrollTop;
    });
  follow(a, b);
  follow(b, a);
}

/** The session's assembly beside that of another target, level or set of flags. */
export class CompareView {
  readonly element: HTMLElement;
  private readonly sides: readonly [Side, Side];
  private readonly session: Session;
  private readonly presets = html("div", { class: "bar" });
  private readonly differences = html("span", { class: "muted bar-end", role: "status" });

  private otherRun = new AbortController();

  constructor(session: Session, model: RunModel) {
    this.session = session;
    const { view, compareTarget, compareFlags, showDirectives, showUnusedLabels, showComments } = session.state;
    this.sides = [new Side(session, 0), new Side(session, 1)];
    const [left, right] = this.sides;
    scrollTogether(left.listing.view.scrollDOM, right.listing.view.scrollDOM);
    const other = bar(
      html("span", { class: "muted" }, "Compare with"),
      boundSelect("Other machine", [["", "The same machine"], ...targets], compareTarget),
      boundInput("Other options", "The other side's flags", compareFlags),
    );
    this.element = outputView(session, other, this.presets, html("div", { class: "sides" }, left.element, right.element));
    watch(
      [session.shown, view, compareTarget, compareFlags, showDirectives, showUnusedLabels, showComments],
      session.job(() => this.render()),
    );
    const showRuns = session.job(() => this.showRuns(model));
    watch([model.run, view, compareTarget, compareFlags], () => {
      this.otherRun.abort();
      showRuns();
    });
  }

  private get otherFlags(): string {
    const { target, compareTarget, compareFlags } = this.session.state;
    return withTarget(compareFlags.value, compareTarget.value || target.value);
  }

  /** Once a run has ended, makes the same call on the other side. */
  private async showRuns(model: RunModel): Promise<void> {
    const run = model.run.value && hasEnded(model.run.value) ? model.run.value : undefined;
    this.sides[0].showRun(run);
    this.sides[1].showRun(undefined);
    if (this.session.state.view.value !== "compare") return;
    this.otherRun = new AbortController();
    const { signal } = this.otherRun;
    const other = await model.runWith(this.otherFlags, signal).catch((error: Error) => {
      if (!signal.aborted) throw error;
    });
    this.sides[1].showRun(other ?? undefined);
  }

  private showPresets({ target }: Result): void {
    const { session } = this;
    const flags = session.state.flags.value;
    const preset = (label: string, changes: Partial<Workspace>): HTMLElement =>
      button(label, () => session.update({ compareTarget: "", ...changes }), { class: "outlined", "data-key": label });
    const globalIsel = /(?:^|\s)--?global-isel(?=\s|$)/;
    const otherSelector = globalIsel.test(flags)
      ? preset("DAG selector", { compareFlags: flags.replace(globalIsel, "").trim() })
      : preset("GlobalISel", { compareFlags: `${flags} -global-isel`.trim() });
    const allOn = flags.replace(/(?:^|\s)--?disable-(?:rule|pass)=\S*/g, "").trim();
    setChildren(this.presets, [
      preset("-O0", { compareFlags: `${flags} -O0`.trim() }),
      target === "mips"
        ? preset("Hexagon", { compareTarget: "hexagon", compareFlags: "" })
        : preset("Mips", { compareTarget: "mipsel", compareFlags: "" }),
      target === "mips" && otherSelector,
      allOn !== flags.trim() && preset("All switched on", { compareFlags: allOn }),
      this.differences,
    ]);
  }

  private async render(): Promise<void> {
    const { session } = this;
    const { view } = session.state;
    const shown = session.shown.value;
    if (!shown || view.value !== "compare") return;
    const flags = this.otherFlags;
    const other = await (await session.compilers).views.compile(shown.source, flags);
    const [left, right] = [filterAssembly(shown.result, filtersOf(session)), filterAssembly(other, filtersOf(session))];
    const rows = sideBySide(diffLines(left.texts, right.texts));
    const differs = ([before, after]: DiffLine): boolean => left.texts[before] !== right.texts[after];
    this.sides[0].show(shown.flags, shown.result, left, rows, differs);
    this.sides[1].show(flags, other, right, rows, differs);
    const count = rows.filter(differs).length;
    this.differences.textContent = count === 0 ? "The outputs are the same" : plural(count, "line differs", "lines differ");
    this.showPresets(shown.result);
  }
}
