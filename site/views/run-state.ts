// The registers and memory of a paused program, with changes marked and every value editable.

import type { Register } from "../api/debugger.js";
import { bar, barEnd, boundSelect } from "../lib/controls.js";
import { type Child, html, setChildren } from "../lib/dom.js";
import { Signal, watch } from "../lib/signal.js";
import { formatLanes, type Notation, parseLanes } from "../model/lanes.js";
import type { RunModel, Span } from "../model/run-model.js";

const notations = [
  ["hex", "Hex"],
  ["signed", "Decimal"],
  ["float", "Float"],
] as const;

const laneWidths = ["8", "16", "32", "64"].map((bits) => [bits, `${bits}-bit lanes`] as const);

const wordSize = 4;
const charactersInRow = 72;

/** Writes an address. */
export function hexAddress(address: number): string {
  return address.toString(16).padStart(8, "0");
}

interface Cell {
  label: string;
  name: string;
  text: string;
  changed: boolean;
  /** Is absent for a value that cannot be changed. */
  commit?(text: string): void;
}

function cell({ label, name, text, changed, commit }: Cell, style = ""): HTMLElement {
  const attributes = { "aria-label": name, "data-key": name, readonly: !commit, spellcheck: "false" };
  const rows = Math.ceil(text.length / charactersInRow);
  const input: HTMLElement & { value: string } = rows > 1 ? html("textarea", { ...attributes, rows }) : html("input", attributes);
  input.value = text;
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || rows === 1) return;
    event.preventDefault();
    input.blur();
  });
  input.addEventListener("change", () => commit?.(input.value));
  return html("label", { class: `cell ${style} ${changed ? "changed" : ""}`.trim() }, html("span", {}, label), input);
}

/** Makes a column of the Run pane. */
export function column(title: string, body: HTMLElement, ...controls: Child[]): HTMLElement {
  return html("section", { class: "run-column", "aria-label": title }, bar(html("h3", {}, title), barEnd(...controls)), body);
}

function wordAt(span: Span | undefined, address: number, bigEndian: boolean): number | undefined {
  const offset = address - (span?.address ?? 0);
  if (!span || offset < 0 || offset + wordSize > span.bytes.length) return undefined;
  return new DataView(span.bytes.buffer).getUint32(offset, !bigEndian);
}

/** The columns that show the processor. */
export class StateColumns {
  readonly elements: HTMLElement[];
  private readonly model: RunModel;
  private readonly notation = new Signal<Notation>("hex");
  private readonly laneBits = new Signal("32");

  constructor(model: RunModel) {
    this.model = model;
    const [registers, stack, memory] = [
      html("div", { class: "cells" }),
      html("div", { class: "cells" }),
      html("div", { class: "cells" }),
    ];
    const lanes = boundSelect("Lanes", laneWidths, this.laneBits);
    const place = html("input", { "aria-label": "Address or global", placeholder: "0x… or @global", spellcheck: "false" });
    place.addEventListener("change", () => {
      model.memoryAt.value = place.value;
    });
    this.elements = [
      column("Registers", registers, lanes, boundSelect("Notation", notations, this.notation)),
      column("Stack", stack),
      column("Memory", memory, place),
    ];
    watch([model.snapshot, this.notation, this.laneBits], () => {
      const all = model.snapshot.value?.processor.registers ?? [];
      lanes.hidden = !all.some(({ group }) => group === "vector");
      setChildren(
        registers,
        all.map((register, index) => this.register(register, model.previous?.processor.registers[index])),
      );
      setChildren(stack, this.words("stack"));
      setChildren(memory, this.words("memory"));
    });
  }

  private register({ name, group, bits, words, readOnly }: Register, before: Register | undefined): HTMLElement {
    const laneBits = group === "vector" ? Number(this.laneBits.value) : Math.min(bits, group === "float" ? 64 : 32);
    const notation = this.notation.value;
    const commit = (text: string): void =>
      this.model.edit(async (program) => program.setRegister(name, parseLanes(text, bits, laneBits, notation)));
    const changed = before !== undefined && before.words.join() !== words.join();
    const text = formatLanes(words, bits, laneBits, notation);
    return cell(
      { label: name, name, text, changed, commit: readOnly ? undefined : commit },
      bits > 64 ? "whole" : bits > 32 || name.length > 5 ? "wide" : "",
    );
  }

  private words(which: "stack" | "memory"): Child[] {
    const { snapshot, previous } = this.model;
    if (!snapshot.value) return [];
    const [span, { bigEndian }, notation] = [snapshot.value[which], snapshot.value.processor, this.notation.value];
    if (span.bytes.length < wordSize) {
      return [
        html("p", { class: "muted whole" }, span.address ? "Nothing is mapped there." : "Type an address or a global's name."),
      ];
    }
    return Array.from({ length: Math.floor(span.bytes.length / wordSize) }, (_, index) => {
      const address = span.address + index * wordSize;
      const word = wordAt(span, address, bigEndian) ?? 0;
      const commit = (text: string): void =>
        this.model.edit(async (program) => {
          const bytes = new Uint8Array(wordSize);
          new DataView(bytes.buffer).setUint32(0, parseLanes(text, 32, 32, notation)[0] ?? 0, !bigEndian);
          await program.writeMemory(address, bytes);
        });
      const label = which === "stack" ? `sp+${index * wordSize}` : hexAddress(address);
      const changed = (wordAt(previous?.[which], address, bigEndian) ?? word) !== word;
      return cell({ label, name: `Word at ${label}`, text: formatLanes([word], 32, 32, notation), changed, commit }, which);
    });
  }
}
