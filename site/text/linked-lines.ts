// What the editor and every listing share: coloured tokens, bands, tags, and lighting up with their counterparts.

import { type Extension, RangeSetBuilder, StateEffect } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { closest } from "../lib/dom.js";
import { onChange } from "../lib/signal.js";
import { areCounterparts, type Origin } from "../model/origin.js";
import type { Session } from "../model/session.js";
import { type Language, tokenize } from "./tokens.js";

/** How a line is drawn and what it stands for. */
export interface Row {
  origin?: Origin;
  classes?: string;
  /** Short texts drawn before and after the line. They are not part of it when it is copied. */
  margin?: string;
  tag?: string;
}

/** Describes the lines of a text. It is asked only about those in view. */
export interface Rows {
  language: Language;
  row(index: number): Row;
}

/** Tells a view that its rows have changed although its text has not. */
export const redraw = StateEffect.define<null>();

function decorate(view: EditorView, rows: Rows, lit: Origin | undefined): DecorationSet {
  const builder = new RangeSetBuilder<Decoration>();
  for (const block of view.viewportLineBlocks) {
    const line = view.state.doc.lineAt(block.from);
    const { origin, classes = "", margin, tag } = rows.row(line.number - 1);
    const attributes: Record<string, string> = {
      class: line.length > 0 && areCounterparts(origin, lit) ? `${classes} lit` : classes,
    };
    if (margin !== undefined) attributes["data-margin"] = margin;
    if (tag) attributes["data-tag"] = tag;
    builder.add(line.from, line.from, Decoration.line({ attributes }));
    for (const { kind, from, to } of tokenize(rows.language, line.text)) {
      builder.add(line.from + from, line.from + to, Decoration.mark({ class: `tok-${kind}` }));
    }
  }
  return builder.finish();
}

/** Returns the index of the line that holds an element of a view. */
export function rowOf(view: EditorView, element: Element): number {
  return view.state.doc.lineAt(view.posAtDOM(element)).number - 1;
}

/** Scrolls a line to the middle of its view, unless it is in sight. The page itself never scrolls. */
export function revealRow(view: EditorView, index: number): void {
  view.requestMeasure({
    read: ({ state, scrollDOM: { scrollTop, clientHeight } }) => {
      if (index < 0 || index >= state.doc.lines) return undefined;
      const { top, bottom } = view.lineBlockAt(state.doc.line(index + 1).from);
      return top < scrollTop || bottom > scrollTop + clientHeight ? top - clientHeight / 3 : undefined;
    },
    write: (top) => {
      if (top !== undefined) view.scrollDOM.scrollTop = top;
    },
  });
}

/** Draws a view's rows, and links them to the rest of the session. */
export function linkedLines(session: Session, rows: () => Rows): Extension {
  const painter = ViewPlugin.define(
    (view) => {
      onChange([session.pointed, session.chosen], () => view.inView && view.dispatch({ effects: redraw.of(null) }));
      return {
        decorations: decorate(view, rows(), session.lit),
        update({ docChanged, viewportChanged, transactions }: ViewUpdate): void {
          const asked = transactions.some(({ effects }) => effects.some((effect) => effect.is(redraw)));
          if (docChanged || viewportChanged || asked) this.decorations = decorate(view, rows(), session.lit);
        },
      };
    },
    { decorations: (plugin) => plugin.decorations },
  );
  let pointedLine: Element | null = null;
  const point = (line: Element | null, view: EditorView): void => {
    if (line === pointedLine && session.pointed.value) return;
    pointedLine = line;
    session.pointed.value = line ? rows().row(rowOf(view, line)).origin : undefined;
  };
  const pointer = EditorView.domEventObservers({
    mousemove: (event, view) => point(closest(event, ".cm-line"), view),
    mouseleave: (_, view) => point(null, view),
    keydown: (_, view) => point(null, view),
  });
  return [painter, pointer];
}
