import type { Answer } from "../../base/calls/declare.ts";
import { integer } from "../../base/calls/fields.ts";
import { CallError } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { Watcher } from "../../cores/instrumentation/tracer.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { frameCount } from "../../engine/calls/running.ts";
import type { Debugger, Moment } from "./debugger.ts";
import type * as debugging from "./index.ts";

const LOOK_BACK_FRAMES = 600;

export type DebugContext = MachineContext & typeof debugging & { debug: Debugger };

export const maxFrames = (usual: number) => frameCount.default(usual).describe("Frames to go at most");

/** The instruction that is about to run, and the registers. */
export function whereNow(debug: Debugger): Answer {
  const line = debug.current();
  return {
    instructionIndex: debug.here.instruction,
    next: { ...debug.code.place(line), text: line.text },
    registers: debug.code.registers(debug.tracer.cpu),
  };
}

/** For a result about what ran. */
export function notesOnCode(
  { debug, asNotes, blindSpotsOfCode }: DebugContext,
  ...more: string[]
): string[] | undefined {
  return asNotes([...blindSpotsOfCode(debug), ...more]);
}

export const observed = {
  frames: frameCount.optional().describe("New frames to run and watch"),
  from: integer(0, limits.runFrames).optional().describe("Or look back to this frame. Default: 600 back"),
};

/** Watches new frames, or replays the past. */
export async function observe<Observer extends { watcher: Watcher; leadIn?(): Promise<void> }>(
  { debug, machine, batch }: DebugContext,
  args: { frames?: number | undefined; from?: number | undefined },
  make: (span: [Moment, Moment?]) => Observer,
): Promise<{ observer: Observer; span: Answer }> {
  const { here } = debug;
  if (args.frames !== undefined && args.from !== undefined)
    throw new CallError('Give "frames" to run new ones, or "from" to look back, but not both.');
  if ((args.from ?? 0) > here.frame)
    throw new CallError(`"from" is ${args.from}, but the machine is only at frame ${here.frame}.`);
  if (args.frames !== undefined) {
    machine.pause(batch);
    const observer = make([here]);
    await observer.leadIn?.();
    await debug.sweep(observer.watcher, args.frames);
    return { observer, span: { from: here.frame, to: debug.here.frame } };
  }
  const from = args.from ?? Math.max(0, here.frame - LOOK_BACK_FRAMES);
  const observer = make([{ frame: from, instruction: 0 }, here]);
  await observer.leadIn?.();
  await debug.review(observer.watcher, from, here.frame);
  return { observer, span: { from, to: debug.frame } };
}
