import type { Position } from "../../../engine/journal/journal.ts";
import type { Debugger } from "../../debugger/debugger.ts";
import { type Lockstep, type LockstepPlan, runLockstep } from "./lockstep.ts";

const LEADS = [-1, 1];

/**
 * A trace says when an input reached the arcade board, and the game may act on it a tick later, as Taito's Superman does.
 * A port may also read its pad ahead. So a run that differed is tried with the buttons a tick to either side.
 * The machine is left where the better run ended, or else where it was.
 */
export async function betterLead(
  debug: Debugger,
  given: LockstepPlan,
  { entries, differences }: Lockstep,
  start: Position,
): Promise<{ plan: LockstepPlan; run: Lockstep } | undefined> {
  const { timeline, here } = debug;
  const { firstTick, trace, buttons } = given;
  const playedTicks = trace.ticks.slice(Math.max(0, firstTick - 1), firstTick + entries.length + 1);
  const doButtonsChange = new Set(playedTicks.map((tick) => JSON.stringify(buttons.heldAt(tick)))).size > 1;
  if (differences.length === 0 || entries.length === 0 || !doButtonsChange) return undefined;

  const { head } = timeline.journal;
  for (const inputLead of LEADS) {
    if (debug.stopped) break;
    await timeline.seek(start);
    const plan = { ...given, inputLead };
    const run = await runLockstep(debug, plan);
    // Matching one more tick proves nothing, since pressing a tick later also delays any bug by a tick.
    if (run.entries.length > entries.length + 1) return { plan, run };
    await timeline.revertTo(head);
    await debug.goTo(here);
  }
  return undefined;
}
