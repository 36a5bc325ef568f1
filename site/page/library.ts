// The dialog that lists the examples and the user's own texts.

import { bar, barEnd, button, symbolButton } from "../lib/controls.js";
import { type Child, html, plural, setChildren } from "../lib/dom.js";
import { examples } from "../model/examples.js";
import type { Documents } from "./documents.js";
import type { Draft } from "./storage.js";

function card(title: string, text: string, open: () => void): HTMLElement {
  return html("button", { type: "button", class: "card", onclick: open }, html("strong", {}, title), html("span", {}, text));
}

function group(title: string, items: Child[][]): HTMLElement {
  return html("section", {}, html("h3", {}, title), html("ul", {}, ...items.map((item) => html("li", {}, ...item))));
}

function describeDraft({ workspace: { source }, savedAt }: Draft): [title: string, text: string] {
  const title = source.match(/^define[^@\n]*(@[^(\n]+)/m)?.[1] ?? source.trim().split("\n", 1)[0];
  const when = new Date(savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return [title?.slice(0, 60) || "Empty", `${plural(source.split("\n").length, "line")}, ${when}`];
}

/** Makes the dialog and the button that opens it. */
export function library(documents: Documents): Child[] {
  const body = html("div", { class: "library-body" });
  const close = symbolButton("×", "Close", () => dialog.close());
  const heading = bar(html("h2", { id: "library-title" }, "Examples"), barEnd(close));
  const dialog = html("dialog", { class: "library", "aria-labelledby": "library-title", closedby: "any" }, heading, body);
  const opener = (...what: Parameters<Documents["open"]>): (() => void) => {
    return () => {
      dialog.close();
      documents.open(...what);
    };
  };
  const draftItem = (draft: Draft): Child[] => {
    const [title, text] = describeDraft(draft);
    const remove = (): void => {
      if (!confirm(`Delete your text "${title}"? This cannot be undone.`)) return;
      documents.drafts.delete(draft.id);
      fill();
    };
    return [card(title, text, opener(draft.workspace, draft)), symbolButton("×", `Delete ${title}`, remove)];
  };
  const topicGroup = (topic: string): HTMLElement => {
    const members = examples.filter((example) => example.topic === topic);
    return group(
      topic,
      members.map(({ title, workspace }) => [card(title, workspace.note, opener(workspace))]),
    );
  };
  const fill = (): void => {
    const drafts = documents.drafts.list();
    const topics = [...new Set(examples.map(({ topic }) => topic))];
    setChildren(body, [drafts.length > 0 && group("Your texts", drafts.map(draftItem)), ...topics.map(topicGroup)]);
  };
  const show = (): void => {
    fill();
    dialog.showModal();
  };
  return [button("Examples", show, { class: "outlined", "aria-haspopup": "dialog" }), dialog];
}
