/** A ROM's code, as far as it can be followed from the vectors, the symbols and the code/data log. */

import type { Decoded } from "../../formats/instructions/instruction.ts";

/**
 * What a byte of the file is. An instruction starts at one that `ran` in play, or that was `found` by following code
 * and has not been seen to run. `operand` is any later byte of either, and `data` was read in play or is a table or a
 * literal that code names.
 */
export type ByteKind = "ran" | "found" | "operand" | "data" | "unknown";

/** An address, with the byte of the file that is there if the bank is known. */
export interface Place {
  address: number;
  romOffset: number | undefined;
}

export interface Reference {
  /** The offset of the instruction, or of the entry in a table or among the vectors. */
  from: number;
  to: Place;
  /** `address` is an address taken as a value, and `table` an entry that code jumps through. */
  kind: "call" | "jump" | "branch" | "read" | "write" | "address" | "table" | "vector";
  /** For a jump, a branch or a call, it is set only if its destination has run too. */
  hasRun: boolean;
  /** Set where an index is added to the address, so that the bytes after it may be reached as well. */
  isIndexed: boolean;
  /** Set where the address is ROM in a bank that is not known. On the 65816, only its low 16 bits are then certain. */
  isBankUnknown: boolean;
  /** How many bytes are read or written, or how long the entry of a table or the vector is. It is 0 for the rest. */
  size: number;
}

export interface Program {
  readonly rom: Uint8Array;
  /** Whether several banks can appear at one address. */
  readonly hasSwitchedBanks: boolean;
  kindAt(offset: number): ByteKind;
  /** The address at which the CPU sees a byte, going by play where that is known. */
  addressOf(offset: number): number | undefined;
  /** The byte that an address always shows, or of which it holds a copy that has run. */
  offsetOf(address: number): number | undefined;
  /** Decodes the instruction that starts here, with its address and mode, and with numbers in place of names. */
  instructionAt(offset: number): Decoded | undefined;
  isRoutine(offset: number): boolean;
  /** Whether this is a computed jump that several routines can share, each with a table or a pointer of its own. */
  isDispatcher(offset: number): boolean;
  /** Whether the next instruction in the file can follow this one. It cannot after a call that never returns. */
  runsOn(offset: number): boolean;
  /** Where a call comes back to, if that is after arguments that follow it. */
  resumesAt(offset: number): number | undefined;
  /** The names of the vectors and entry points that lead here, such as "reset". */
  entryNames(offset: number): string[];
  referencesFrom(offset: number): Reference[];
  /** Lists what leads to these bytes of the file, with the references whose bank is unknown and could be this one. */
  referencesInto(offset: number, length: number): Reference[];
  /** Lists the references to RAM and hardware whose addresses pass a test, which is asked once for each address. */
  referencesOutsideRom(isWanted: (address: number) => boolean): Reference[];
}
