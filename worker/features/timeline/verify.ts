import { CallError } from "../../base/errors.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { continueCheck } from "../../engine/timeline/check-replay.ts";
import { reportOnReplay } from "../../engine/timeline/replay-verdict.ts";

export async function verify(
  { machine, timeline, batch, control }: MachineContext,
  { timeBudget }: { timeBudget?: number },
) {
  if (!reportOnReplay(timeline))
    throw new CallError(
      "This run was played on the present version of its core, so there is nothing to verify.",
      409,
    );
  machine.pause(batch);
  await continueCheck(timeline, control, timeBudget);
  return { replayCheck: reportOnReplay(timeline) };
}
