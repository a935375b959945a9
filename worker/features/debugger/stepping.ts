import { CallError } from "../../base/errors.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import type { CallTracker } from "./call-tracker.ts";
import type { Debugger, Moment } from "./debugger.ts";
import { follow, trackerFor } from "./following.ts";

const STACK_WINDOW = 8;

/** Runs until `isThere`, asked at each instruction after this one, or for `maxFrames`. Says whether it got there. */
async function runTo(
  debug: Debugger,
  maxFrames: number,
  isThere: (tracker: CallTracker) => boolean,
): Promise<boolean> {
  const tracker = trackerFor(debug);
  let moment: Moment | undefined;
  let isFirst = true;
  const watcher = follow(debug, tracker, [debug.here], (_, __, instruction) => {
    if (!isFirst && !moment && isThere(tracker)) moment = { frame: debug.frame, instruction };
    isFirst = false;
  });
  await debug.runForward(watcher, maxFrames, () => moment);
  return moment !== undefined;
}

/** Steps over a call or a block move, and over any interrupt that comes first. */
export function stepOver(debug: Debugger, maxFrames: number): Promise<boolean> {
  return runTo(debug, maxFrames, ({ calls, isMidInstruction }) => calls.length === 0 && !isMidInstruction);
}

export function stepOut(debug: Debugger, maxFrames: number): Promise<boolean> {
  return runTo(debug, maxFrames, ({ hasLeft, calls }) => hasLeft && calls.length === 0);
}

export interface TraceLine {
  line: Decoded;
  registers: Record<string, number | string>;
}

/** Runs the next `count` instructions, and returns each with the registers before it. */
export async function trace(debug: Debugger, count: number, maxFrames: number): Promise<TraceLine[]> {
  const lines: TraceLine[] = [];
  let moment: Moment | undefined;
  const watcher = follow(debug, undefined, [debug.here], (line, cpu, instruction) => {
    if (lines.length < count) lines.push({ line, registers: debug.code.registers(cpu) });
    else moment ??= { frame: debug.frame, instruction };
  });
  await debug.runForward(watcher, maxFrames, () => moment);
  return lines;
}

/** Returns the last `count` instructions, oldest first. The machine stays where it is. */
export async function traceBack(debug: Debugger, count: number): Promise<TraceLine[]> {
  const { here } = debug;
  const from = await debug.timeline.temporarily(async () => {
    await debug.standAt(here.instruction - count);
    return debug.here;
  });
  const lines: TraceLine[] = [];
  const watcher = follow(
    debug,
    undefined,
    [from, { ...here, instruction: here.instruction - 1 }],
    (line, cpu) => lines.push({ line, registers: debug.code.registers(cpu) }),
  );
  await debug.replayFrames(watcher, from.frame, here.frame);
  return lines;
}

/** Returns the open calls that were made in the last `frames` frames, innermost first. */
export async function callStack(debug: Debugger, frames = STACK_WINDOW) {
  const { here, code } = debug;
  const from = Math.max(0, here.frame - frames);
  const tracker = trackerFor(debug);
  await debug.replayFrames(
    follow(debug, tracker, [{ frame: from, instruction: 0 }, here], () => {}),
    from,
    here.frame,
  );
  if (debug.stopped)
    throw new CallError('Time ran out before the call stack was known. Give fewer "frames".');
  const calls = tracker.calls.toReversed().map(({ entry, from, isInterrupt }) => ({
    routine: code.place(entry.line),
    [isInterrupt ? "interrupted" : "calledFrom"]: code.place(from.line),
  }));
  return { calls, sinceFrame: from };
}
