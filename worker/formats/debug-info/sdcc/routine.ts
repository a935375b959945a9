import type { CodeSpan, RoutineOf } from "../routine.ts";

/** Each trampoline to a `__banked` function has a name that starts so. */
export const BANKED_CALL = "___sdcc_bcall";
/** The trampoline of just that name takes an address and a bank from this many bytes after its call. */
export const BANKED_CALL_DATA = 4;

/** Each of these lists statements by their first line. */
export interface Uses {
  reads: number[];
  writes: number[];
  /** Those of `writes` that do nothing but assign to it, once and at their end. */
  assignments: number[];
  /** Those of `writes` that use its value from before a `++` or `--`. */
  postfixes: number[];
  /** The statements that give it to a macro, which may change it. */
  macros: number[];
}

/**
 * An `offset` is as SDCC records it: from the top of the function's variables if it is below zero, and else from the
 * return address or, on the Z80, from where a frame pointer would be saved.
 */
export type SdccPlace =
  | { kind: "static"; address: number; romOffset?: number | undefined }
  /** It stays in its place on the stack, from the statement at `line` on. `writes` are those that assign to it. */
  | { kind: "stack"; offset: number; size: number; line?: number | undefined; writes?: number[] | undefined }
  /** The optimiser may move it. SDCC records one `home` for it, and nothing of when it is there. */
  | {
      kind: "movable";
      size: number;
      home: { offset: number } | { registers: string[] };
      /** For an argument that comes in registers, the sizes of those before it. */
      after?: number[] | undefined;
      /** This is undefined if the function's source was not found. */
      uses?: Uses | undefined;
    }
  | { kind: "missing"; why: string };

/** A run of instructions that belong to one statement, which is named by its first line. */
export interface Piece {
  start: number;
  statement: number;
  /** Set for code that is not the statement itself: what is done ahead of its loop, or on the way out of it. */
  isHoisted?: true | undefined;
  /** The other statements from which the optimiser moved some code here. */
  borrowed?: number[] | undefined;
  /** The `for` loops whose first assignments it ends with, where those have no mark. */
  opens?: number[] | undefined;
}

export interface SdccRoutine extends RoutineOf<"sdcc", SdccPlace> {
  /** The bytes of its variables and spilled registers on the stack. */
  frameSize: number;
  /** In the order of their code. The first has the prologue. */
  pieces: Piece[];
  /** The first and last line of each outermost loop. */
  loops: CodeSpan[];
  /** Where a jump through a table, or a call with data after it, goes on. All are offsets. */
  jumps: { from: number; to: number[] }[];
  isInterrupt?: true | undefined;
  /** Set where the caller pushes an address for the result, after the arguments. */
  hasResultPointer?: true | undefined;
  /** Set for `__z88dk_fastcall`, whose one argument comes in L, HL or DEHL. */
  isFastcall?: true | undefined;
}
