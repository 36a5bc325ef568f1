import type { Result } from "./types.js";

const decoder = new TextDecoder();

/** The line columns in the order in which wasm/reply.go writes them. */
const columnNames = ["kind", "source", "cause", "opcode", "block", "node", "slot"] as const;

/** Go writes an empty list as null. Inside a string a quote follows a backslash, so this matches only after a key. */
const nullList = /([a-z]"):null/g;

function* sections(buffer: ArrayBuffer): Generator<Uint8Array> {
  const view = new DataView(buffer);
  for (let offset = 0; offset < buffer.byteLength; ) {
    const length = view.getUint32(offset, true);
    yield new Uint8Array(buffer, offset + 4, length);
    offset += 4 + length + (-length & 3);
  }
}

/** Reads what wasm/reply.go wrote: JSON and, for a compile result, the assembly and the line columns. */
export function decodeReply(buffer: ArrayBuffer): unknown {
  const [json, assembly, ...columns] = sections(buffer);
  const { value, error }: { value?: unknown; error?: string } = JSON.parse(decoder.decode(json).replace(nullList, "$1:[]"));
  if (error !== undefined) throw new TypeError(error);
  if (assembly) {
    const result = value as Result;
    result.assembly = decoder.decode(assembly);
    columnNames.forEach((name, index) => {
      const column = columns[index];
      if (column) result.lines[name] = new Int32Array(buffer, column.byteOffset, column.length / 4);
    });
  }
  return value;
}
