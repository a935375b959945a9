import { CallError } from "../../../base/errors.ts";
import type { Position } from "../../../engine/journal/journal.ts";
import type { SymbolTable } from "../../../engine/symbols/symbol-table.ts";
import type { Named } from "../../../engine/timeline/scope.ts";
import type { Debugger } from "../debugger.ts";
import { finderOf, type StackFrame, stackFrames } from "./locals.ts";
import { type OpenRoutine, openRoutines, runningRoutine } from "./open-routines.ts";
import { registerSetter } from "./set-registers.ts";

export const NO_RECORD = "The symbols record no variables for this code.";

/** A view of the variables asks for the same stack many times, and finding it takes a replay. */
const stacks = new WeakMap<Position, { symbols: SymbolTable; stack: OpenRoutine[] }>();

export async function framesHere(debug: Debugger): Promise<StackFrame[]> {
  const { journal, symbols } = debug.timeline;
  const known = stacks.get(journal.position);
  const { stack } = known?.symbols === symbols ? known : await openRoutines(debug);
  stacks.set(journal.position, { symbols, stack });
  return stackFrames(debug, stack);
}

export async function frameAt(debug: Debugger, depth: number): Promise<StackFrame> {
  const frames = await framesHere(debug);
  const frame = frames[depth];
  if (frame) return frame;
  throw new CallError(
    `There is no frame at depth ${depth}. The stack's depths are 0 to ${frames.length - 1}.`,
  );
}

/** Returns the machine with the locals of a frame, if any of `texts` names one. */
export async function namedAt(debug: Debugger, depth: number, texts: string[]): Promise<Named> {
  const { timeline } = debug;
  const words = new Set(texts.flatMap((text) => text.match(/(?<![.\w]|->)[A-Za-z_]\w*/g) ?? []));
  const namedIn = (frame: StackFrame | undefined) =>
    frame?.locals?.filter(({ name }) => words.has(name)) ?? [];
  // The running function's variables can mostly be found with no replay.
  const quick = stackFrames(debug, [runningRoutine(debug)])[depth];
  const isEnough = quick && namedIn(quick).every(({ locate }) => locate().kind !== "missing");
  const chosen = isEnough ? quick : await frameAt(debug, depth);
  const locals = namedIn(chosen);
  const { emulator, frame, symbols } = timeline;
  if (locals.length === 0) return timeline;
  const setRegisters = chosen.open.state === "running" ? registerSetter(debug, chosen) : undefined;
  return { emulator, frame, symbols, locals: finderOf(locals), setRegisters };
}
