/** What the debugger's tools have in common. */
import type * as z from "zod";
import type { Answer, Shape } from "../calls/declare.ts";
import { CallError } from "../calls/errors.ts";
import { integer } from "../calls/fields.ts";
import type { Debugger, Moment } from "../debugger/debugger.ts";
import type * as debugging from "../debugger/index.ts";
import type { Watcher } from "../probes/lens.ts";
import { limits } from "../protocol/limits.ts";
import { type ConsoleOp, type MachineContext, machineOp } from "./ops.ts";
import { frameCount, timeBudget } from "./running.ts";

const LOOK_BACK_FRAMES = 600;

export type DebugContext = MachineContext & typeof debugging & { debug: Debugger };

export const maxFrames = (usual: number) => frameCount.default(usual).describe("Frames to go at most");

/** One that `moves` the machine pauses it first. */
export function debugOp<S extends Shape>(
  { moves }: { moves: boolean },
  shape: S,
  run: (context: DebugContext, args: z.output<z.ZodObject<S>>) => Answer | Promise<Answer>,
): ConsoleOp {
  return machineOp({ ...shape, timeBudget }, async (context, args) => {
    const { machine, timeline, batch, control } = context;
    if (moves) machine.pause(batch);
    const parts = await import("../debugger/index.ts");
    const debug = await parts.Debugger.open(timeline, control, (args as { timeBudget?: number }).timeBudget);
    return { ...(await run({ ...context, ...parts, debug }, args as never)), stopped: debug.stopped };
  });
}

/** The instruction that is about to run, and the registers. */
export function whereNow(debug: Debugger): Answer {
  const line = debug.current();
  return {
    instructionIndex: debug.here.instruction,
    next: { ...debug.code.place(line), text: line.text },
    registers: debug.code.registers(debug.lens.cpu),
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
