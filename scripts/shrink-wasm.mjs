// Usage: node scripts/shrink-wasm.mjs INPUT OUTPUT
//
// Makes Go's wasm about a fifth smaller to download. It erases the tables that only stack traces read (files, lines,
// inlining and arguments), which no linker flag leaves out, and joins Go's tens of thousands of data segments. The code
// and what the collector and recover need are untouched, and traces still name their functions.

import { readFileSync, writeFileSync } from "node:fs";
import { readMemory, withMemory } from "./wasm-memory.mjs";

// The layouts below are those of runtime.moduledata and runtime._func in this release of Go.
const knownRelease = "go1.26";
const tableHeader = Buffer.from([0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8]);
const moduleWords = { pcTables: 10, functions: 13, index: 16, indexLength: 17, funcData: 40 };
const fields = { stackSizes: 16, files: 20, lines: 24, pcDataCount: 28, startLine: 36, kind: 40, funcDataCount: 43, arrays: 44 };
const pcData = { unsafePoints: 0, inlining: 2, liveArguments: 3 };
const funcData = { inlining: 3, arguments: 5, liveArguments: 6 };

/** Tables that lie end to end and that functions refer to, and may share, by offset. */
class Tables {
  /**
   * @param {Buffer} memory
   * @param {number} base the address of offset 0
   * @param {number} none the offset that means no table
   */
  constructor(memory, base, none) {
    this.memory = memory;
    this.base = base;
    this.none = none;
    /** @type {Map<number, boolean>} whether the table at an offset is needed */
    this.needed = new Map();
  }

  /**
   * Notes a reference to a table, and clears it unless it is needed.
   * @param {number} address
   * @param {boolean} isNeeded
   */
  visit(address, isNeeded) {
    const offset = this.memory.readUint32LE(address);
    if (offset !== this.none) this.needed.set(offset, isNeeded || this.needed.get(offset) === true);
    if (!isNeeded) this.memory.writeUint32LE(this.none, address);
  }

  eraseUnneeded() {
    const offsets = [...this.needed.keys()].sort((a, b) => a - b);
    offsets.forEach((offset, index) => {
      if (!this.needed.get(offset)) this.memory.fill(0, this.base + offset, this.base + (offsets[index + 1] ?? offset));
    });
  }
}

/**
 * @param {Buffer} memory
 * @param {number} record the address of a function's record
 * @param {Tables} pcTables
 * @param {Tables} funcTables
 */
function visitFunction(memory, record, pcTables, funcTables) {
  // Recover looks through the inlining of wrappers, so the runtime's special kinds of function keep everything.
  const special = memory.readUint8(record + fields.kind) !== 0;
  pcTables.visit(record + fields.stackSizes, true);
  pcTables.visit(record + fields.files, special);
  pcTables.visit(record + fields.lines, special);
  memory.writeUint32LE(0, record + fields.startLine);
  let address = record + fields.arrays;
  for (let index = 0; index < memory.readUint32LE(record + fields.pcDataCount); index++, address += 4) {
    pcTables.visit(address, special || !Object.values(pcData).includes(index));
  }
  for (let index = 0; index < memory.readUint8(record + fields.funcDataCount); index++, address += 4) {
    funcTables.visit(address, special || !Object.values(funcData).includes(index));
  }
}

/** @param {Buffer} memory */
function eraseTraceTables(memory) {
  // The module's record starts with the addresses of the header and of the function names, which the header places.
  const header = memory.indexOf(tableHeader);
  const names = header + memory.readUint32LE(header + 32);
  const module = memory.indexOf(new Uint8Array(new BigUint64Array([BigInt(header), BigInt(names)]).buffer));
  if (header < 0 || module < 0) throw new Error("the Go runtime's function table was not found");
  /** @type {(index: number) => number} */
  const word = (index) => memory.readUint32LE(module + 8 * index);
  const pcTables = new Tables(memory, word(moduleWords.pcTables), 0);
  const funcTables = new Tables(memory, word(moduleWords.funcData), 0xffffffff);
  for (let entry = 0; entry < word(moduleWords.indexLength) - 1; entry++) {
    const offset = memory.readUint32LE(word(moduleWords.index) + 8 * entry + 4);
    visitFunction(memory, word(moduleWords.functions) + offset, pcTables, funcTables);
  }
  pcTables.eraseUnneeded();
  funcTables.eraseUnneeded();
}

const [input = "", output = ""] = process.argv.slice(2);
const wasm = readFileSync(input);
const memory = readMemory(wasm);
if (memory.includes(knownRelease)) eraseTraceTables(memory);
else console.warn(`shrink-wasm: only the tables of ${knownRelease} are known, so the wasm keeps them and is larger`);
writeFileSync(output, withMemory(wasm, memory));
