/** What a call that runs the machine needs in order to stop at its breakpoints. */

import { breakpoints } from "../../../engine/storage/records.ts";
import type { Debugger } from "../debugger.ts";
import type { DebugContext } from "../debugging.ts";
import type { Bound, Unbound } from "./bind.ts";
import { arriveAt, bindAll, type Hit } from "./watch.ts";

/** Leaves out the breakpoints that only print. */
export async function stoppingBreakpoints(debug: Debugger): Promise<(Bound | Unbound)[]> {
  const stored = await breakpoints.values(debug.timeline.run.id);
  return bindAll(
    debug,
    stored.filter(({ log }) => log === undefined),
  );
}

/** Call it once the machine stands at the hit. It returns a result's `hit`, and makes that the machine's status too. */
export function stopAt({ debug, machine, batch }: DebugContext, hit: Hit): Record<string, unknown> {
  const described = arriveAt(debug, hit);
  machine.noteHit(batch, described);
  return described;
}
