/** Finds the open calls by replaying the last frames, which works on any code, with or without symbols. */
import { CallError } from "../../../base/errors.ts";
import type { Call, CpuState } from "../call-tracker.ts";
import type { Debugger, Moment } from "../debugger.ts";
import { follow, midCallTracker, stackSince } from "../following.ts";
import type { Registers } from "../frames/frame-reader.ts";
import { frameRegisters } from "./readers.ts";

export interface ReplayedCalls {
  /** The innermost is first. */
  calls: Call[];
  sinceFrame: number;
  /** The registers at each call's `from` and `entry`. They are read only if the symbols describe any routine. */
  registers: Map<CpuState, Registers>;
}

async function registersAt(
  debug: Debugger,
  moments: [CpuState, Moment][],
): Promise<Map<CpuState, Registers>> {
  const registers = new Map<CpuState, Registers>();
  const frames = moments.map(([, { frame }]) => frame);
  if (frames.length === 0 || debug.timeline.symbols.source.routines.length === 0) return registers;
  await debug.replayFrames(
    {
      callbacks: () =>
        moments
          .filter(([, { frame }]) => frame === debug.frame)
          .map(([state, { instruction }]) => ({
            instruction,
            run: (cpu) => registers.set(state, frameRegisters(debug, cpu)),
          })),
    },
    Math.min(...frames),
    Math.max(...frames),
  );
  return registers;
}

export async function replayCalls(debug: Debugger, frames: number): Promise<ReplayedCalls> {
  const { here } = debug;
  const sinceFrame = stackSince(debug, frames);
  const tracker = midCallTracker(debug);
  const moments = new WeakMap<CpuState, Moment>();
  let [before, now] = [here, here];
  tracker.onCall = ({ entry, from }) => {
    moments.set(entry, now);
    // A call that an interrupt came after is counted later, and its moment is already known.
    if (!moments.has(from)) moments.set(from, before);
  };
  const watcher = follow(
    debug,
    undefined,
    [{ frame: sinceFrame, instruction: 0 }, here],
    (line, cpu, instruction) => {
      [before, now] = [now, { frame: debug.frame, instruction }];
      tracker.see(line, cpu);
    },
  );
  await debug.replayFrames(watcher, sinceFrame, here.frame);
  const states = tracker.calls.flatMap(({ from, entry }) => [from, entry]);
  const registers = await registersAt(
    debug,
    states.map((state) => [state, moments.get(state) ?? here]),
  );
  if (debug.stopped)
    throw new CallError('Time ran out before the call stack was known. Give fewer "frames".');
  return { calls: tracker.calls.toReversed(), sinceFrame, registers };
}
