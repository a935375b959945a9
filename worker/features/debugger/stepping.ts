import type { Stopped } from "../../cores/instrumentation/description.ts";
import type { CycleTotals } from "../../cores/instrumentation/tracer.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import type { CallTracker } from "./call-tracker.ts";
import { minus, NO_CYCLES } from "./cycles.ts";
import { compare, type Debugger, type Moment } from "./debugger.ts";
import { timeNow } from "./debugging.ts";
import { follow, midCallTracker } from "./following.ts";

/** Runs until `isThere`, asked at each instruction after this one, or for `maxFrames`. Says whether it got there. */
async function runTo(
  debug: Debugger,
  maxFrames: number,
  isThere: (tracker: CallTracker) => boolean,
): Promise<boolean> {
  const { here } = debug;
  const newSearch = () => {
    const tracker = midCallTracker(debug);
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
  time: ReturnType<typeof timeNow>;
  /** The time until the next instruction began. It is left out if the run ended first. */
  spent?: CycleTotals;
}

/** Each instruction that `see` is given becomes a line, and says how long the one before it took. */
function lineRecorder(debug: Debugger) {
  const lines: TraceLine[] = [];
  let lastStart = NO_CYCLES;
  function see(line: Decoded, cpu: Stopped): void {
    const [last, now] = [lines.at(-1), debug.tracer.totals];
    if (last) last.spent = minus(now, lastStart);
    lastStart = now;
    lines.push({ line, registers: debug.code.registers(cpu), time: timeNow(debug) });
  }
  return { lines, see };
}

/** Runs the next `count` instructions, and returns each with the registers before it. */
export async function trace(debug: Debugger, count: number, maxFrames: number): Promise<TraceLine[]> {
  const { lines, see } = lineRecorder(debug);
  let moment: Moment | undefined;
  const watcher = follow(debug, undefined, [debug.here], (line, cpu, instruction) => {
    if (moment) return;
    if (lines.length === count) moment = { frame: debug.frame, instruction };
    see(line, cpu);
  });
  await debug.runForward(watcher, maxFrames, () => moment);
  return lines.slice(0, count);
}

/** Returns the last `count` instructions, oldest first. The machine stays where it is. */
export async function traceBack(debug: Debugger, count: number): Promise<TraceLine[]> {
  const { here } = debug;
  const from = await debug.timeline.temporarily(async () => {
    await debug.standAt(here.instruction - count);
    return debug.here;
  });
  const { lines, see } = lineRecorder(debug);
  let past = 0;
  const watcher = follow(debug, undefined, [from, here], (line, cpu, instruction) => {
    see(line, cpu);
    if (compare({ frame: debug.frame, instruction }, here) < 0) past++;
  });
  await debug.replayFrames(watcher, from.frame, here.frame);
  return lines.slice(0, past);
}
