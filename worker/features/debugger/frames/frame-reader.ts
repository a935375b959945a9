import type { Storage } from "../../../base/expressions/c-types.ts";
import type { Bus } from "../../../base/memory/bus.ts";
import type { KnownRoutine } from "../../../engine/symbols/source-map.ts";
import type { Variable } from "../../../formats/debug-info/routine.ts";
import type { Code } from "../code.ts";

/** The CPU's registers by name, and for cc65 its own stack pointer as `cStack`. One that is not known is left out. */
export type Registers = Record<string, number | undefined>;

/** One call of a routine that has not returned yet. */
export interface Activation {
  /** Bytes from the routine's start to the instruction that is about to run or, in a caller, to where the call returns. */
  offset: number;
  /** Which of the statements that begin at `offset` is meant, as `SourceLine.view` counts them. The default is the last. */
  view?: number | undefined;
  /** Set while the routine waits for a call of its own to return. */
  isCalling: boolean;
  /** Set where an interrupt came after the instruction at `offset`. Memory shows its effect, and `registers` do not. */
  hasRun?: boolean | undefined;
  /** In a caller, these are as they were just before its call instruction, as far as they are known. */
  registers: Registers;
  /** The registers at the routine's first instruction, if that was replayed. */
  atEntry?: Registers | undefined;
  memory: Bus;
}

/** Knows where one compiler keeps things while a routine runs. It needs no history, so it works in any loaded state. */
export interface FrameReader<Place> {
  locate(variable: Variable<Place>, activation: Activation): Storage;
  /** Finds where the routine will return to, and its caller's registers just before the call. */
  unwind(
    activation: Activation,
  ): { returnAddress: number; registers: Registers; isInterrupt?: boolean | undefined } | undefined;
}

/** It is called once for a routine, so any analysis of the code belongs here and not in the reader's methods. */
export type OpenFrameReader<Routine, Place> = (
  routine: Routine & KnownRoutine,
  code: Code,
) => FrameReader<Place>;
