/** What romtab stores of a function's DWARF. A large program has many of these, so the parts are tuples. */
import type { RoutineOf } from "../routine.ts";

/** One of the codes in `Op`, and its operands. It refers to nothing else in the ELF file. */
export type Operation = [code: number, ...operands: number[]];
export type Expression = Operation[];

/** From one view of one offset in the routine, up to another. */
export type Stretch = [start: number, startView: number, end: number, endView: number, where: Expression];

/** GCC gives a variable a constant value for its whole block if that is the only one of its values that it knows. */
export type DwarfPlace = { always: Expression; mayChange?: true } | { during: Stretch[] };

/** A register is saved at an offset from the frame's address, or in another register. With neither, it is lost. */
export type Saved = [register: number, offset?: number | null, inRegister?: number];

/**
 * From `start` on, the frame's address is `register` plus `offset`. That is DWARF's CFA: the stack pointer as it was
 * just before the call. `register` is -1 where that is not known.
 */
export type FrameRow = [start: number, register: number, offset: number, saved: Saved[]];

export interface CallFrames {
  /** The number of the register, real or not, that holds the return address. */
  returnColumn: number;
  rows: FrameRow[];
}

export interface DwarfRoutine extends RoutineOf<"dwarf", DwarfPlace> {
  frameBase?: DwarfPlace | undefined;
  frames?: CallFrames | undefined;
}
