/** What a compiler records of a function: its extent, its nested blocks and its variables. */
import type { TypeId } from "../../base/expressions/c-types.ts";

/** Bytes from the start of the routine. `end` is just past the last. */
export interface CodeSpan {
  start: number;
  end: number;
}

/** `Place` is the compiler's own way of saying where a variable is kept. */
export interface Variable<Place> {
  name: string;
  /** An index of `SymbolFile.types`. */
  type: TypeId;
  isArgument?: true | undefined;
  place: Place;
}

export interface Block<Place> {
  spans: CodeSpan[];
  variables: Variable<Place>[];
  blocks: Block<Place>[];
  /** Set for the body of a function that was inlined. `source` and `line` are those of its call. */
  inlined?: { name: string; source: number; line: number; entry: number; entryView?: number } | undefined;
  /** Where the function whose body this is starts in the source. It is given only where inlining mixes functions. */
  declared?: [source: number, line: number] | undefined;
}

export interface RoutineOf<Compiler extends string, Place> {
  compiler: Compiler;
  /** The name as the source spells it. */
  name: string;
  address: number;
  romOffset?: number | undefined;
  size: number;
  /** The bytes of its prologue, after which its arguments can be read. A breakpoint on the function stops there. */
  prologue: number;
  body: Block<Place>;
}
