/** What a call that runs the machine needs in order to stop at its breakpoints. */

import { combine } from "../../../cores/instrumentation/combine-watchers.ts";
import { breakpoints } from "../../../engine/storage/records.ts";
import { compare, type Debugger, type Moment, type Search } from "../debugger.ts";
import type { DebugContext } from "../debugging.ts";
import { showLine } from "../statements.ts";
import { type Bound, isBound, type Unbound } from "./bind.ts";
import { bindAll, type Hit, watchBreakpoints } from "./watch.ts";

/** Leaves out the breakpoints that only print. */
export async function stoppingBreakpoints(debug: Debugger): Promise<(Bound | Unbound)[]> {
  const stored = await breakpoints.values(debug.timeline.run.id);
  return bindAll(
    debug,
    stored.filter(({ log }) => log === undefined),
  );
}

/** The machine stops only once at a moment, so the first hit there tells of the others. */
export function joinHits(first: Hit | undefined, next: Hit): Hit {
  if (!first || compare(first.moment, next.moment) !== 0) return next;
  const also = new Set([...(first.also ?? []), next.breakpoint]);
  also.delete(first.breakpoint);
  return also.size > 0 ? { ...first, also: [...also] } : first;
}

/** Makes the search for the first hit after a moment. */
export function hitSearch(debug: Debugger, bound: Bound[], after: Moment): Search<Hit> {
  let hit: Hit | undefined;
  const isWanted = (moment: Moment) => (hit ? compare(moment, hit.moment) === 0 : compare(moment, after) > 0);
  const watcher = watchBreakpoints(debug, bound, isWanted, (next) => {
    hit = joinHits(hit, next);
  });
  return { watcher, found: () => hit };
}

/** Call it once the machine stands at the hit. It returns a result's `hit`. */
export function arriveAt(debug: Debugger, { source, describe, also }: Hit): Record<string, unknown> {
  if (source) showLine(debug, source);
  return { ...describe(), also };
}

/** This is `arriveAt` for a call, which makes the hit the machine's status too. */
export function stopAt({ debug, machine, batch }: DebugContext, hit: Hit): Record<string, unknown> {
  const described = arriveAt(debug, hit);
  machine.noteHit(batch, described);
  return described;
}

/** Makes a search also end at any breakpoint on its way. Both are given if they are at the same instruction. */
export async function orBreakpoint<Stop extends { moment: Moment }>(
  debug: Debugger,
  newSearch: () => Search<Stop>,
): Promise<() => Search<{ moment: Moment; stop: Stop | undefined; hit: Hit | undefined }>> {
  const bound = (await stoppingBreakpoints(debug)).filter(isBound);
  const { here } = debug;
  return () => {
    const search = newSearch();
    const hits = bound.length > 0 ? hitSearch(debug, bound, here) : undefined;
    const found = () => {
      const [stop, hit] = [search.found(), hits?.found()];
      const order = stop && hit ? compare(stop.moment, hit.moment) : 0;
      const moment = (order > 0 ? hit : (stop ?? hit))?.moment;
      return moment && { moment, stop: order > 0 ? undefined : stop, hit: order < 0 ? undefined : hit };
    };
    return { watcher: combine(hits?.watcher, search.watcher), found };
  };
}
