import type { Decoded } from "../../formats/instructions/instruction.ts";
import type { CallTracker } from "./call-tracker.ts";
import type { Debugger, Moment } from "./debugger.ts";
import { follow, trackerFor } from "./following.ts";

/** Runs until `isThere`, asked at each instruction after this one, or for `maxFrames`. Says whether it got there. */
async function runTo(
  debug: Debugger,
  maxFrames: number,
  isThere: (tracker: CallTracker) => boolean,
): Promise<boolean> {
  const { here } = debug;
  const newSearch = () => {
    const tracker = trackerFor(debug);
    let found: { moment: Moment } | undefined;
    let isFirst = true;
    const watcher = follow(debug, tracker, [here], (_, __, instruction) => {
      if (!isFirst && !found && isThere(tracker)) found = { moment: { frame: debug.frame, instruction } };
      isFirst = false;
    });
    return { watcher, found: () => found };
  };
  return (await debug.runToFirst(newSearch, maxFrames)) !== undefined;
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
