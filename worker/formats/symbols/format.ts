import { CallError } from "../../base/errors.ts";
import type { CType } from "../../base/expressions/c-types.ts";
import { plainType, sizeOf } from "../../base/expressions/type-names.ts";
import type { CompiledProgram } from "../debug-info/cc65/declared.ts";
import type { Mark } from "../debug-info/sdcc/marks.ts";
import type { LinkedSymbol, Module } from "../debug-info/sdcc/records.ts";
import type { CodeMark, Comment, Label, SymbolFile, SymbolLocation } from "./symbol-file.ts";

/** Mesen's names for a console's memories. Each list starts with Mesen 2's, and goes on with Mesen's and Mesen-S's. */
export interface MesenMemories {
  rom: string[];
  /** The memories whose offsets are bus addresses. */
  bus: string[];
  /** An offset past `size` is in a further bank of `bankSize` bytes, which appears at the end of the window. */
  windows: { names: string[]; address: number; size: number; bankSize?: number }[];
  /** Mesen pads the ROM to a multiple of this, and its code/data log with it. */
  padsTo?: number | "powerOfTwo";
  /** Set where the CRC-32 in that log is of the padded program ROM, and not of the file. */
  checksProgram?: true;
}

/** The ROM that a symbol file describes. It converts between each format's notation and a `SymbolLocation`. */
export interface Cartridge {
  rom: Uint8Array;
  platformName: string;
  addressBits: number;
  mesen: MesenMemories | undefined;
  /** The part of the file that the CPU can see. */
  start: number;
  end: number;
  /** Where the bus has a 6502's zero page. */
  zeroPage: number;
  isRom(address: number): boolean;
  /** `value` is an address as a linker writes it. */
  at(value: number, bank?: number): SymbolLocation;
  /** `offset` leaves out the file's header. */
  atOffset(offset: number): SymbolLocation | undefined;
  /** The bank to pass to `at` to get this location back. */
  bankOf(place: SymbolLocation): number;
  /** How many bytes a name in ROM covers, which is at most the rest of its bank. */
  reachAt(romOffset: number, size?: number): number;
}

/** What a file of SDCC's linker holds. Lines and types are made from this and from the files beside it. */
export interface SdccFiles {
  symbols: LinkedSymbol[];
  modules: Module[];
  marks: Mark[];
}

/** The result that a format's reader fills in. */
export interface Reading extends Omit<SymbolFile, "format"> {
  cartridge: Cartridge;
  marks: CodeMark[];
  comments: Comment[];
  /** The size of each source file at build time, by index, if the format records it. */
  sourceSizes: number[];
  /** Where each source file was at build time, and where its compiler ran, if the format records that. */
  sourcePaths?: { path: string; buildFolder: string }[] | undefined;
  sdcc?: SdccFiles | undefined;
  /** What cc65 compiled, to be compared with its sources once those are read. */
  compiled?: CompiledProgram | undefined;
}

/** Thrown for a toolchain's intermediate file that happens to have a symbol file's extension. */
export class WorkingFile extends CallError {}

export interface TextFormat {
  /** `take` is given each line in turn, and returns whether it understood the line. */
  reader(reading: Reading): { take(line: string): boolean; finish?(endsWithNewline: boolean): void };
}

/** Describes data whose size is known, but not its type. */
export function dataOfSize(size: number | undefined): Partial<Label> {
  if (!size) return {};
  return size > 4
    ? { kind: "block", size }
    : { kind: "data", size, type: `u${8 * size}`, isTypeAssumed: true };
}

/** Describes data of a known type. `isSigned` is undefined unless it is an integer, an enum or a pointer. */
export function dataOfType(size: number, isSigned: boolean | undefined): Partial<Label> {
  const type =
    isSigned === undefined || size < 1 || size > 4 ? undefined : `${isSigned ? "s" : "u"}${8 * size}`;
  return { kind: type ? "data" : "block", size, type, isTypeAssumed: undefined };
}

export function dataOfCType(table: CType[], id: number): Partial<Label> {
  const type = plainType({ table, id });
  const isSigned = "isSigned" in type ? type.isSigned : type.kind === "pointer" ? false : undefined;
  return { ...dataOfType(sizeOf({ table, id }) ?? 0, isSigned), cType: id };
}

/** Returns "main" for `src/main.c` or `main.o`. */
export function moduleName(file: string): string {
  return file.replace(/^.*[\\/]|\.\w+$/g, "").replace(/\W|^(?=\d)/g, "_");
}

export function fromHex(digits = ""): number {
  return Number.parseInt(digits, 16);
}
