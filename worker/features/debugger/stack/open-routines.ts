/** The call stack. A replay gives the recent calls, and the compiler's records lead from there to the older ones. */
import type { KnownRoutine } from "../../../engine/symbols/source-map.ts";
import type { Decoded } from "../../../formats/instructions/instruction.ts";
import { callSiteOf, libraryCallAt, resumedAt, sdccCallAt } from "../call-site.ts";
import type { CodePlace } from "../code.ts";
import type { Debugger } from "../debugger.ts";
import { unwind6502 } from "../frames/cc65/6502-unwind.ts";
import type { Activation, Registers } from "../frames/frame-reader.ts";
import { unwindZ80 } from "../frames/sdcc/z80-unwind.ts";
import { frameRegisters, readerOf } from "./readers.ts";
import { replayCalls } from "./replayed-calls.ts";

const REPLAYED_FRAMES = 8;
/** A damaged stack can lead round in a circle. */
const MAX_DEPTH = 256;

/** A routine that has begun and has not returned. */
export interface OpenRoutine {
  /** Its next instruction, the call that it waits for, or an instruction next to where an interrupt came. */
  at: Decoded;
  state: "running" | "calling" | "interrupted";
  /** Set if it was interrupted after `at`, and not before. */
  hasRun?: boolean | undefined;
  registers: Registers;
  /** Where it was entered, if the call that did so is known. */
  entry?: CodePlace | undefined;
  atEntry?: Registers | undefined;
}

export interface Described {
  routine: KnownRoutine;
  /** The offset of `at` in the routine. */
  offset: number;
  activation: Activation;
}

/** Returns undefined for code that the symbols do not describe. */
export function described({ timeline }: Debugger, open: OpenRoutine): Described | undefined {
  const { at, entry, registers, hasRun } = open;
  const found = timeline.symbols.source.routineAt(at.pc, at.romOffset);
  if (!found) return undefined;
  const isCalling = open.state === "calling";
  const entered = entry && timeline.symbols.source.routineAt(entry.pc, entry.romOffset);
  // After a tail call, the routine that was entered is not the one that runs.
  const atEntry = entered?.routine === found.routine && entered.offset === 0 ? open.atEntry : undefined;
  const offset = found.offset + (isCalling ? at.length : 0);
  return {
    ...found,
    activation: { offset, isCalling, hasRun, registers, atEntry, memory: timeline.emulator.bus },
  };
}

/** Finds a routine's caller from the compiler's records or else from its code, and fills in the routine's `entry`. */
export function unwind(debug: Debugger, open: OpenRoutine): OpenRoutine | undefined {
  const { code, timeline } = debug;
  const found = described(debug, open);
  const reader = found && readerOf(found.routine, code);
  const activation = {
    ...open,
    isCalling: open.state === "calling",
    memory: timeline.emulator.debug.quickBus,
  };
  const caller = reader
    ? reader.unwind(found.activation)
    : (unwind6502(code, open.at, activation) ?? unwindZ80(debug, open.at, activation));
  if (!caller) return undefined;
  const { returnAddress, registers, isInterrupt } = caller;
  const at = isInterrupt
    ? resumedAt(debug, returnAddress)
    : (callSiteOf(debug, returnAddress, found?.routine.address ?? open.at.pc) ??
      (reader ? undefined : libraryCallAt(debug, returnAddress, open.at)) ??
      sdccCallAt(debug, returnAddress, registers.bank));
  if (!at) return undefined;
  if (reader) open.entry = { pc: found.routine.address, romOffset: found.routine.romOffset };
  return { at, state: isInterrupt ? "interrupted" : "calling", registers };
}

export function runningRoutine(debug: Debugger): OpenRoutine {
  return { at: debug.current(), state: "running", registers: frameRegisters(debug, debug.tracer.cpu) };
}

/** Returns the open routines, innermost first. `sinceFrame` is where the replay began. */
export async function openRoutines(
  debug: Debugger,
  frames = REPLAYED_FRAMES,
): Promise<{ stack: OpenRoutine[]; sinceFrame: number }> {
  const { calls, sinceFrame, registers } = await replayCalls(debug, frames);
  let outermost = runningRoutine(debug);
  const stack = [outermost];
  const add = (open: OpenRoutine | undefined) => {
    outermost = open ?? outermost;
    return open && stack.push(open);
  };
  for (const { entry, from, isInterrupt } of calls) {
    Object.assign(outermost, { entry: entry.line, atEntry: registers.get(entry) });
    add({
      at: from.line,
      state: isInterrupt ? "interrupted" : "calling",
      hasRun: isInterrupt,
      registers: registers.get(from) ?? {},
    });
    // The replay no longer counts a routine whose return was the last instruction before the interrupt.
    if (isInterrupt && from.hasReturned) add(unwind(debug, outermost));
  }
  while (stack.length < MAX_DEPTH && add(unwind(debug, outermost)));
  return { stack, sinceFrame };
}
