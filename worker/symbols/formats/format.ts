import type { Cartridge } from "../cartridge.ts";
import type { SymbolFile } from "../symbol-file.ts";

/** What a reader adds to. */
export interface Reading extends Omit<SymbolFile, "format"> {
  cartridge: Cartridge;
  /** The size that each source had when it was built, by its index, where the format says. */
  sourceSizes: number[];
}

export interface TextFormat {
  name: string;
  /** Matches this format's usual lines, and no other format's. */
  sign: RegExp;
  /** Returns a function that takes each line in turn, and answers whether it could use it. */
  reader(reading: Reading): { take(line: string): boolean; finish?(): void };
}

export function fromHex(digits = ""): number {
  return Number.parseInt(digits, 16);
}

export function toHex(value: number, digits: number): string {
  return value.toString(16).toUpperCase().padStart(digits, "0");
}
