import { holds } from "../../base/bytes.ts";

/** Counts the occurrences of a byte sequence or an ASCII string in a ROM. */
export function countOf(rom: Uint8Array, pattern: number[] | string): number {
  const first = typeof pattern === "string" ? pattern.charCodeAt(0) : (pattern[0] as number);
  let count = 0;
  for (let at = rom.indexOf(first); at >= 0; at = rom.indexOf(first, at + 1))
    if (holds(rom, at, pattern)) count++;
  return count;
}

/** The 6502's STA, STX and STY to the zero page. */
const ZERO_PAGE_STORES = [0x85, 0x86, 0x84];

export function countZeroPageStores(rom: Uint8Array, address: number): number {
  return ZERO_PAGE_STORES.reduce((count, opcode) => count + countOf(rom, [opcode, address]), 0);
}
