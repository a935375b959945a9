/** Guesses whether a name is code or data, since most symbol formats hold only names and addresses. */

import type { Label } from "../../formats/symbols/symbol-file.ts";
import type { AddressMap } from "../../platforms/contract/address-map.ts";

/** The 6502's JSR and JMP. */
const JUMPS = [0x20, 0x4c];
/** The 6502's loads, stores, comparisons and arithmetic with an absolute address, indexed or not. */
const ACCESSES = [
  0xad, 0xae, 0xac, 0xbd, 0xb9, 0x8d, 0x8e, 0x8c, 0x9d, 0x99, 0xee, 0xce, 0xcd, 0xec, 0xcc, 0x6d, 0xed, 0x2c,
];
/** The zero page and the stack. */
const LOW_PAGES_END = 0x200;

function isOperand(program: Uint8Array, opcodes: number[], address: number): boolean {
  for (let at = 0; at + 2 < program.length; at++) {
    const isAddress = program[at + 1] === (address & 0xff) && program[at + 2] === address >> 8;
    if (isAddress && opcodes.includes(program[at] as number)) return true;
  }
  return false;
}

/** A label in ROM counts as code, because a table's name also stands for its address. */
export function kindOf(label: Label, map: AddressMap, rom: Uint8Array): Label["kind"] {
  const { kind, type, address, romOffset } = label;
  if (type) return "data";
  if (kind) return kind;
  if (romOffset !== undefined || map.isRom(address)) return "code";
  if (!map.runsFromRam || address < LOW_PAGES_END) return "data";
  if (isOperand(rom, JUMPS, address)) return "code";
  return isOperand(rom, ACCESSES, address) ? "data" : undefined;
}
