/** What romtab keeps of the routines of a program that ld65 linked. */
import type { RoutineOf } from "../routine.ts";

export interface Placed {
  address: number;
  romOffset?: number | undefined;
}

/**
 * C's arguments and variables are on a stack of their own, which grows down. An `offset` counts from where its
 * pointer stands once the function's prologue has run, so arguments are at zero and above, and variables below.
 */
export type Cc65Place =
  /** Before the code at `from`, the variable's initialiser has not run. */
  | { kind: "stack"; offset: number; from?: number | undefined }
  /** A named argument of a variadic function. The count of the call's bytes, which is at offset 0, is added. */
  | { kind: "variadic"; offset: number; from?: undefined }
  /** `index` counts from the start of the register bank. */
  | { kind: "register"; index: number; size: number; from?: number | undefined }
  | ({ kind: "static" } & Placed)
  | { kind: "unknown"; why: string };

/** The zero-page bytes in which cc65 keeps `register` variables. */
export const REGISTER_BANK_SIZE = 6;

/** Where on the stack a function keeps its caller's bytes of the register bank. */
interface SavedRegisters {
  index: number;
  size: number;
  offset: number;
  /** More than two bytes are copied there by a loop, which ends at this offset of the code. */
  savedFrom?: number | undefined;
}

export interface CFrame {
  /** The bytes that the function's first instruction pushes: the last argument, or the count of a variadic call. */
  pushed: number;
  /** The bytes of arguments that the caller pushes and the function removes, if that is known. */
  popped?: number | undefined;
  isVariadic?: true | undefined;
  saved: SavedRegisters[];
  /** The offset from which the function's last line has begun to put its caller's registers back. */
  restoresFrom?: number | undefined;
  /** Where statements start, and the bytes of variables that the source says are then on the stack. */
  statements?: [offset: number, bytes: number][] | undefined;
}

/** A `.proc` that is written in assembly has no `frame`. */
export type Cc65Routine = RoutineOf<"cc65", Cc65Place> & { frame?: CFrame | undefined };

export interface Cc65Program {
  /** The offsets in the zero page of the C stack's pointer and of the register bank, if the program has them. */
  stackPointer?: number | undefined;
  registerBank?: number | undefined;
  segments: (Placed & { size: number; isWritable?: boolean })[];
  /** The ROM offsets of the calls and jumps whose target several segments cover, and those of their targets. */
  bankedCalls: [from: number, to: number][];
}
