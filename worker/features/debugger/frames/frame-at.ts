import { CallError } from "../../../base/errors.ts";
import type { Position } from "../../../engine/journal/journal.ts";
import type { SymbolTable } from "../../../engine/symbols/symbol-table.ts";
import type { Debugger } from "../debugger.ts";
import { type StackFrame, stackFrames } from "./locals.ts";
import { type OpenRoutine, openRoutines } from "./stack.ts";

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
