/**
 * Runs a port beside a trace. The trace has memory as it was before each tick, so that is compared as the port enters
 * the tick. A tick's inputs are pressed earlier, at the end of the frame in which the tick before it began.
 */

import { limits } from "../../../base/limits.ts";
import type { TickRecord, TickTrace } from "../../../base/protocol/tick-trace.ts";
import type { Held } from "../../../platforms/contract/controls.ts";
import type { Debugger, Moment } from "../../debugger/debugger.ts";
import type { ButtonMap } from "./button-map.ts";
import { type Difference, differencesOf, type Field, memoryAt } from "./fields.ts";
import type { TickRoutine } from "./tick-routine.ts";

export interface LockstepPlan {
  trace: TickTrace;
  routine: TickRoutine;
  fields: Field[];
  buttons: ButtonMap;
  firstTick: number;
  inputLead: number;
  maxFrames: number;
}

export interface Lockstep {
  /** Where each tick that matched began. */
  entries: Moment[];
  /** The differences at the tick after those. If there are any, the machine stands at that tick's start. */
  differences: Difference[];
  /** The routine did not come within `maxFrames`. */
  isOverdue: boolean;
  /** The first tick that began in the frame of another, and so got that one's buttons and not its own. */
  misfed: number | undefined;
}

export async function runLockstep(debug: Debugger, plan: LockstepPlan): Promise<Lockstep> {
  const { timeline } = debug;
  const { trace, routine, buttons } = plan;
  const run: Lockstep = { entries: [], differences: [], isOverdue: false, misfed: undefined };
  const nextTick = () => plan.firstTick + run.entries.length;
  const wanted = () => buttons.heldAt(trace.ticks[nextTick() + plan.inputLead]);
  const hold = (held: Held) => {
    for (const [port, down] of held.entries()) timeline.buttons.hold(port, down);
  };

  let behind = await routine.entriesBehind();
  let differing: Moment | undefined;
  const watcher = routine.watch((moment) => {
    if (behind-- > 0 || differing || nextTick() === trace.ticks.length) return;
    const original = memoryAt(trace.header, trace.ticks[nextTick()] as TickRecord);
    run.differences = differencesOf(plan.fields, original, timeline.emulator.bus);
    if (run.differences.length > 0) {
      differing = moment;
      return;
    }
    if (wanted().some((down, port) => down.join() !== (timeline.held[port] ?? []).join()))
      run.misfed ??= nextTick();
    run.entries.push(moment);
  });

  // In the past, running would replay the recorded buttons. An event starts a new branch instead.
  if (!timeline.journal.isAtEnd) timeline.apply({ kind: "input", port: 0, buttons: wanted()[0] ?? [] });
  const start = timeline.frame;
  const betweenFrames = (): boolean => {
    behind = 0;
    if (nextTick() === trace.ticks.length) return true;
    const waitingSince = (run.entries.at(-1)?.frame ?? start - 1) + 1;
    run.isOverdue = timeline.frame - waitingSince >= plan.maxFrames;
    if (!run.isOverdue) hold(wanted());
    return run.isOverdue;
  };
  hold(wanted());
  await debug.runForward(watcher, limits.framesPerCall, () => differing, betweenFrames);
  if (!differing) hold(buttons.idle);
  return run;
}
