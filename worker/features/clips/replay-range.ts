/** Replays a range of frames for a chart or a clip, and leaves the machine where it was. */

import { CallError } from "../../base/errors.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { Stepper } from "../../engine/emulator/stepper.ts";

/** The first frames are skipped by default, because RAM that is not cleared yet would spoil a chart's scale. */
const BOOT_FRAMES = 10;

export interface FrameRange {
  from: number;
  to: number;
  timeBudget?: number;
}

export function rangeOf({ timeline }: MachineContext, args: Partial<FrameRange>, usual: number): FrameRange {
  const end = timeline.journal.endOf(timeline.journal.position.branch).frame;
  const to = args.to ?? ((args.from ?? -1) >= timeline.frame ? end : timeline.frame);
  const from = args.from ?? Math.max(to > BOOT_FRAMES ? BOOT_FRAMES : 0, to - usual);
  if (to > end || from >= to)
    throw new CallError(`Frames ${from} to ${to} are no span of this branch, which has frames 0 to ${end}.`);
  return { from, to, timeBudget: args.timeBudget };
}

/** Calls `look` at the range's first frame, with a stepper for the rest. `around` wraps each frame. */
export function replayRange<Result>(
  { timeline, control }: MachineContext,
  { from, to, timeBudget }: FrameRange,
  look: (stepper: Stepper) => Promise<Result>,
  around = (step: () => boolean) => step(),
): Promise<Result> {
  const { journal } = timeline;
  const { branch } = journal.position;
  return timeline.temporarily(async () => {
    await timeline.seek(journal.positionAt(branch, from));
    const replay = timeline.replayOn(journal.positionAt(branch, to));
    return look(
      new Stepper({ step: () => around(() => replay.step(0)) }, control, replay.frames, timeBudget),
    );
  });
}
