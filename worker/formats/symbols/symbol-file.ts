/** The contents of a build's symbol files, in the single form that romtab stores. */
import type { CType, TypeId } from "../../base/expressions/c-types.ts";
import type { Cc65Program, Cc65Routine } from "../debug-info/cc65/routine.ts";
import type { DwarfRoutine } from "../debug-info/dwarf/routine.ts";
import type { SdccRoutine } from "../debug-info/sdcc/routine.ts";

export type Routine = DwarfRoutine | SdccRoutine | Cc65Routine;

export interface SymbolLocation {
  address: number;
  /** The offset in the region "rom", which tells apart the banks that share an address. */
  romOffset?: number | undefined;
  size?: number | undefined;
}

export interface Label extends SymbolLocation {
  name: string;
  /** Set for a named number. It may not be an address at all, so listings never show it. */
  isConstant?: boolean | undefined;
  /** This is set if the file records it. A `block` is data that is not one number, such as an array or a struct. */
  kind?: "code" | "data" | "block" | undefined;
  /** A key of `VALUE_TYPES`, for data whose size is known. */
  type?: string | undefined;
  /** Set where `type` comes from a size alone, so that it may really be signed, or a short array. */
  isTypeAssumed?: boolean | undefined;
  /** An index of `SymbolFile.types`, where the compiler records the variable's whole type. */
  cType?: TypeId | undefined;
  /** The source file that it is private to, without the extension. */
  module?: string | undefined;
}

/** Matches GCC's name for a function's static variable. The next build may give the number to another variable. */
export const NUMBERED_STATIC = /^(\w+)\.\d+$/;

/** Marks where ARM code, Thumb code or data starts in an ARM program. */
export interface CodeMark extends SymbolLocation {
  kind: "arm" | "thumb" | "data";
}

export interface Comment extends SymbolLocation {
  text: string;
}

/** A line of a file for another debugger. Its name is empty where a place has only a comment. */
export type CommentedLabel = Label & { comment?: string | undefined };

export interface SourceLine extends SymbolLocation {
  /** An index of `SymbolFile.sources`. */
  source: number;
  line: number;
  /** Set for code that an optimiser moved away from the start of its statement. Nothing stops there. */
  isMidStatement?: true | undefined;
  /** GCC numbers the statements that start at one address, from 0, and can give a variable a value for each. */
  view?: number | undefined;
}

export interface Source {
  /** The path as it was given to the assembler. */
  name: string;
  text?: string | undefined;
}

export interface SymbolFile {
  name: string;
  format: string;
  /** Where it was read from, and the SHA-1 of its bytes then. */
  origin?: { path: string; sha1: string } | undefined;
  labels: Label[];
  /** If several lines share a location, the first is shown. */
  lines: SourceLine[];
  sources: Source[];
  comments?: Comment[] | undefined;
  marks?: CodeMark[] | undefined;
  types?: CType[] | undefined;
  routines?: Routine[] | undefined;
  cc65?: Cc65Program | undefined;
}

/** A name that a person or an agent gave to an address. */
export interface Definition {
  name: string;
  address: number;
  /** A key of `VALUE_TYPES`. */
  type?: string | undefined;
  /** Its C type, as a cast would spell it. It has this or `type`. */
  declaredAs?: string | undefined;
  /** This is set if the byte order differs from the CPU's. */
  endian?: "little" | "big" | undefined;
  mask?: number | undefined;
  /** The ROM offset that was mapped at the address when it was named, which identifies its bank. */
  romOffset?: number | undefined;
  /** The most bytes that the name can cover. */
  size?: number | undefined;
  /**
   * The symbol that defines it. It moves with that symbol in each build, and `address` is valid only for `sha1`.
   * `part` leads to a member or an element of the symbol, as `[1].x` does, and `offset` counts from there.
   */
  follows?: { name: string; part?: string | undefined; offset: number } | undefined;
  /** The revision that it was defined on. Storage format 1 has neither this nor `follows`. */
  sha1?: string | undefined;
}
