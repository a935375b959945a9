import { CallError } from "../../base/errors.ts";
import type { CodeMark, Label, Place, SymbolFile } from "./symbol-file.ts";

/** Mesen's names for a console's memories. Each list starts with Mesen 2's, and goes on with Mesen's and Mesen-S's. */
export interface MesenMemories {
  rom: string[];
  /** Its offsets are addresses. */
  bus: string[];
  /** Past `size`, each `bankSize` bytes are another bank at the window's end. */
  windows: { names: string[]; address: number; size: number; bankSize?: number }[];
}

/** The ROM that a symbol file describes. It turns each format's way of naming a place into a `Place`, and back. */
export interface Cartridge {
  rom: Uint8Array;
  platformName: string;
  addressBits: number;
  mesen: MesenMemories | undefined;
  /** The part of the file that the CPU can see. */
  start: number;
  end: number;
  isRom(address: number): boolean;
  /** `value` is an address as a linker writes it. */
  at(value: number, bank?: number): Place;
  /** `offset` leaves out the file's header. */
  atOffset(offset: number): Place | undefined;
  /** The bank that `at` takes to give this place. */
  bankOf(place: Place): number;
  /** How far a name in ROM reaches, which is to the end of its bank at most. */
  reachAt(romOffset: number, size?: number): number;
}

/** What a reader adds to. */
export interface Reading extends Omit<SymbolFile, "format"> {
  cartridge: Cartridge;
  marks: CodeMark[];
  /** The size that each source had when it was built, by its index, where the format says. */
  sourceSizes: number[];
  /** The objects that SDCC compiled with `--debug`, and so wrote the types of. */
  modules: string[];
}

/** The refusal of a file that a toolchain leaves beside a ROM under a symbol file's ending. */
export class WorkingFile extends CallError {}

export interface TextFormat {
  /** Returns a function that takes each line in turn, and answers whether it could use it. */
  reader(reading: Reading): { take(line: string): boolean; finish?(): void };
}

/** For data of which a file gives the size and no more. */
export function dataOfSize(size: number | undefined): Partial<Label> {
  if (!size) return {};
  return size > 4
    ? { kind: "block", size }
    : { kind: "data", size, type: `u${8 * size}`, isTypeAssumed: true };
}

/** For data whose type a compiler gives. `isSigned` is undefined for what is no integer, enum or pointer. */
export function dataOfType(size: number, isSigned: boolean | undefined): Partial<Label> {
  const type =
    isSigned === undefined || size < 1 || size > 4 ? undefined : `${isSigned ? "s" : "u"}${8 * size}`;
  return { kind: type ? "data" : "block", size, type, isTypeAssumed: undefined };
}

/** "main", for `src/main.c` or `main.o`. */
export function moduleName(file: string): string {
  return file.replace(/^.*[\\/]|\.\w+$/g, "").replace(/\W|^(?=\d)/g, "_");
}

export function fromHex(digits = ""): number {
  return Number.parseInt(digits, 16);
}
