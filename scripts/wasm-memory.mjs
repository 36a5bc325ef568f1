// Reads and replaces the initial memory of a wasm file, which its data section holds.

const dataSectionId = 11;
const headerSize = 8;
const [i32Const, end] = [0x41, 0x0b];

/** A run of zeros shorter than this stays inside a segment, where it compresses better than a segment's header would. */
const shortestGap = 256;

/** A position in a wasm file. */
class Reader {
  /**
   * @param {Buffer} bytes
   * @param {number} offset
   */
  constructor(bytes, offset) {
    this.bytes = bytes;
    this.offset = offset;
  }

  /** @returns {number} the next LEB128 number, which must not be negative */
  number() {
    let value = 0;
    for (let scale = 1, byte = 0x80; byte & 0x80; scale *= 0x80) {
      byte = this.bytes.readUint8(this.offset++);
      value += (byte & 0x7f) * scale;
    }
    return value;
  }

  /** @returns {Buffer} the next bytes that follow their count */
  counted() {
    const length = this.number();
    this.offset += length;
    return this.bytes.subarray(this.offset - length, this.offset);
  }
}

/**
 * @param {number} value
 * @returns {number[]} LEB128 that reads the same as signed and as unsigned
 */
function leb128(value) {
  return value < 0x40 ? [value] : [(value & 0x7f) | 0x80, ...leb128(value >> 7)];
}

/**
 * @param {Buffer} wasm
 * @returns {{start: number, content: Buffer, stop: number}}
 */
function findDataSection(wasm) {
  for (const reader = new Reader(wasm, headerSize); ; ) {
    const [start, id, content] = [reader.offset, reader.number(), reader.counted()];
    if (id === dataSectionId) return { start, content, stop: reader.offset };
  }
}

/**
 * @param {Buffer} wasm
 * @returns {Buffer} the memory as the program finds it
 */
export function readMemory(wasm) {
  const reader = new Reader(findDataSection(wasm).content, 0);
  const segments = Array.from({ length: reader.number() }, () => {
    const [kind, opcode, address, terminator] = [reader.number(), reader.number(), reader.number(), reader.number()];
    if (kind !== 0 || opcode !== i32Const || terminator !== end) throw new Error("a data segment has an unexpected form");
    return { address, bytes: reader.counted() };
  });
  const memory = Buffer.alloc(segments.reduce((size, { address, bytes }) => Math.max(size, address + bytes.length), 0));
  for (const { address, bytes } of segments) memory.set(bytes, address);
  return memory;
}

/**
 * @param {Buffer} wasm
 * @param {Buffer} memory
 * @returns {Buffer} the file with that memory, in few segments
 */
export function withMemory(wasm, memory) {
  const gap = Buffer.alloc(shortestGap);
  const segments = [];
  for (let address = 0; address < memory.length; address++) {
    if (memory[address] === 0) continue;
    const nextGap = memory.indexOf(gap, address);
    const bytes = memory.subarray(address, nextGap < 0 ? memory.length : nextGap);
    segments.push(Buffer.concat([Buffer.from([0, i32Const, ...leb128(address), end, ...leb128(bytes.length)]), bytes]));
    address += bytes.length;
  }
  const content = Buffer.concat([Buffer.from(leb128(segments.length)), ...segments]);
  const { start, stop } = findDataSection(wasm);
  return Buffer.concat([
    wasm.subarray(0, start),
    Buffer.from([dataSectionId, ...leb128(content.length)]),
    content,
    wasm.subarray(stop),
  ]);
}
