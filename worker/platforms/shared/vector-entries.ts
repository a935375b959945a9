import type { EntryPoint } from "../contract/code-layout.ts";

/** Reads little-endian vectors of two bytes that lie side by side from `offset`. An empty name skips one. */
export function vectorEntries(rom: Uint8Array, offset: number, names: string[]): EntryPoint[] {
  return names.flatMap((name, index) => {
    const at = offset + 2 * index;
    const [low, high] = [rom[at], rom[at + 1]];
    if (!name || low === undefined || high === undefined) return [];
    return {
      name,
      address: high * 256 + low,
      vector: { offset: at, length: 2 },
      mayBeUnused: name !== "reset",
    };
  });
}

/** The vectors of a 6502, in a bank that ends at offset `end`. */
export const vectorsOf6502 = (rom: Uint8Array, end: number): EntryPoint[] =>
  vectorEntries(rom, end - 6, ["nmi", "reset", "irq"]);

/** Gives each entry the offset of its code, where that is in the same bank of `size` bytes as its vector. */
export function inOwnBank(entries: EntryPoint[], start: number, size: number, lowest: number): EntryPoint[] {
  return entries.map((entry) =>
    entry.address >= lowest ? { ...entry, offset: start + (entry.address % size) } : entry,
  );
}
