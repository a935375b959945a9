import type { Instrumentation, Stopped } from "../../cores/instrumentation/description.ts";
import type { Watcher } from "../../cores/instrumentation/tracer.ts";
import type { JournalEvent } from "../../engine/journal/journal.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import { followsCall } from "./call-site.ts";
import { CallTracker } from "./call-tracker.ts";
import { compare, type Debugger, type Moment } from "./debugger.ts";
import { LinkConvention } from "./link-convention.ts";
import { StackConvention } from "./stack-convention.ts";

const END_OF_TIME: Moment = { frame: Number.POSITIVE_INFINITY, instruction: 0 };

interface TrackerOptions {
  beginsAtEntry?: boolean;
  /** Says whether a call comes just before an address, which shows a coroutine that was left before following began. */
  followsCall?: (pc: number) => boolean;
}

export function trackerFor(
  { tracer }: { tracer: { instrumentation: Pick<Instrumentation, "instructionSet" | "registers"> } },
  { beginsAtEntry = false, followsCall }: TrackerOptions = {},
): CallTracker {
  const { instructionSet, registers } = tracer.instrumentation;
  const convention =
    instructionSet === "arm"
      ? new LinkConvention(registers)
      : new StackConvention(instructionSet, registers, followsCall);
  return new CallTracker(convention, beginsAtEntry);
}

/** This tracker also knows a return to a call that was made before following began. */
export function midCallTracker(debug: Debugger): CallTracker {
  return trackerFor(debug, { followsCall: (pc) => followsCall(debug, pc) });
}

export const replacesStack = ({ kind }: JournalEvent): boolean => kind === "state" || kind === "reset";

/** Returns the frame from which to follow calls: `frames` ago, unless a state or a reset has replaced the stack since. */
export function stackSince(
  { timeline: { journal } }: Debugger,
  frames: number,
  position = journal.position,
): number {
  const earliest = Math.max(0, position.frame - frames);
  const jump = journal.lastEvent(position, replacesStack, earliest);
  return jump?.frame ?? earliest;
}

/** Gives `visit` each instruction from one moment to another, both included, after `tracker` has seen it. */
export function follow(
  debug: Debugger,
  tracker: CallTracker | undefined,
  [from, to = END_OF_TIME]: [Moment, (Moment | undefined)?],
  visit: (line: Decoded, cpu: Stopped, instruction: number) => void,
): Watcher {
  const { code } = debug;
  return {
    allFrom: () => (debug.frame < from.frame ? undefined : debug.frame === from.frame ? from.instruction : 0),
    instruction(cpu, instruction) {
      const { frame } = debug;
      // Only the last frame needs the slower comparison.
      if (frame >= to.frame && compare({ frame, instruction }, to) > 0) return;
      const line = code.running(cpu);
      tracker?.see(line, cpu);
      visit(line, cpu, instruction);
    },
  };
}
