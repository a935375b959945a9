import { CallError } from "../../base/errors.ts";
import type { Cartridge } from "../../engine/symbols/cartridge.ts";
import type { CodeMark, Label, SymbolFile } from "./symbol-file.ts";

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
