import type { Extent } from "../contract/rom-layout.ts";

/** Lists the last `length` bytes of each bank in a part of the file. */
export function atEndOfBanks(part: Extent, bankSize: number, length: number): Extent[] {
  return Array.from({ length: Math.floor(part.length / bankSize) }, (_, bank) => ({
    offset: part.offset + (bank + 1) * bankSize - length,
    length,
  }));
}
