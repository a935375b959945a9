/** What a build's symbol files say, in the one form that is stored. */

export interface Place {
  address: number;
  /** In the bus's "rom" region. It tells apart the banks that share an address. */
  romOffset?: number | undefined;
  /** How many bytes from here on belong to it. */
  size?: number | undefined;
}

export interface Label extends Place {
  name: string;
  /** A number that the source gave a name to. It may be no address at all, so no listing shows it. */
  isConstant?: boolean | undefined;
  /** Where the file tells. A `block` is data that is not one whole number, such as an array or a struct. */
  kind?: "code" | "data" | "block" | undefined;
  /** A key of `VALUE_TYPES`, for data whose size is known. */
  type?: string | undefined;
  /** Set where `type` comes from a size alone, so that it may really be signed, or a short array. */
  isTypeAssumed?: boolean | undefined;
  /** The source file that it is private to, without the ending. */
  module?: string | undefined;
}

/** A function's static as GCC names it. The next build may give its number to another. */
export const NUMBERED_STATIC = /^(\w+)\.\d+$/;

/** From here on, an ARM program has code of one kind, or data. */
export interface CodeMark extends Place {
  kind: "arm" | "thumb" | "data";
}

interface SourceLine extends Place {
  /** An index of `SymbolFile.sources`. */
  source: number;
  line: number;
}

export interface Source {
  /** As the assembler was given it. */
  name: string;
  text?: string | undefined;
}

export interface SymbolFile {
  name: string;
  format: string;
  /** Where it was read from, and the SHA-1 of its bytes then. */
  origin?: { path: string; sha1: string } | undefined;
  labels: Label[];
  /** Of several at one place, the first is shown. */
  lines: SourceLine[];
  sources: Source[];
  marks?: CodeMark[] | undefined;
}

/** A name that a person or an agent gave to an address. */
export interface Definition {
  name: string;
  address: number;
  /** A key of `VALUE_TYPES`. */
  type?: string | undefined;
  /** Where that is not the CPU's. */
  endian?: "little" | "big" | undefined;
  mask?: number | undefined;
  /** Where the address led when a label in the ROM was named, which tells its bank. */
  romOffset?: number | undefined;
  /** How many bytes from here on can belong to it. */
  size?: number | undefined;
  /** The symbol that it was defined by. It is wherever each build puts that, and `address` holds only for `sha1`. */
  follows?: { name: string; offset: number } | undefined;
  /** The revision that it was defined on. Storage format 1 has neither this nor `follows`. */
  sha1?: string | undefined;
}
