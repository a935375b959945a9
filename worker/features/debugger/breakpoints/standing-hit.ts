/** Keeps the hit that a machine stands at true through a rebuild. */

import { groupBy } from "../../../base/group-by.ts";
import type { Machine } from "../../../engine/machine/machine.ts";
import type { Batch } from "../../../engine/storage/database.ts";
import { breakpoints, type Stop } from "../../../engine/storage/records.ts";
import { formatSource } from "../../../engine/symbols/source-map.ts";
import type { Timeline } from "../../../engine/timeline/timeline.ts";
import { compare, Debugger } from "../debugger.ts";
import { showLine } from "../statements.ts";
import { isBound, tryToBind } from "./bind.ts";
import { arriveAt, joinHits, stoppingBreakpoints } from "./stopping.ts";
import { type Hit, watchBreakpoints } from "./watch.ts";

/** A hit, in terms that another build has too. `earlier` counts that breakpoint's hits before it in its frame. */
export interface CountedHit {
  breakpoint: number;
  earlier: number;
}

async function hitsInFrame(debug: Debugger, id: number): Promise<Hit[]> {
  const { frame } = debug.here;
  const bound = (await stoppingBreakpoints(debug)).filter(isBound);
  if (!bound.some((one) => one.id === id)) return [];
  const all: Hit[] = [];
  const watcher = watchBreakpoints(
    debug,
    bound,
    () => true,
    (hit) => all.push(hit),
  );
  await debug.replayFrames(watcher, frame, frame);
  return [...groupBy(all, ({ moment }) => moment.instruction).values()].flatMap((together) => {
    const own = together.find(({ breakpoint }) => breakpoint === id);
    return own ? together.reduce(joinHits, own) : [];
  });
}

export async function countHit({ timeline, status }: Machine): Promise<CountedHit | undefined> {
  if (!status.hit) return undefined;
  const breakpoint = Number(status.hit.breakpoint);
  const debug = await Debugger.open(timeline);
  const hits = await hitsInFrame(debug, breakpoint);
  return { breakpoint, earlier: hits.filter(({ moment }) => compare(moment, debug.here) < 0).length };
}

/** Goes from the start of a frame to the same hit in it, or to that breakpoint's last. Returns a note on where it stands. */
export async function returnToHit(machine: Machine, batch: Batch, { breakpoint, earlier }: CountedHit) {
  const debug = await Debugger.open(machine.timeline);
  const { frame } = debug.here;
  const hits = await hitsInFrame(debug, breakpoint);
  const hit = hits[earlier] ?? hits.at(-1);
  if (!hit)
    return `The machine stood at breakpoint ${breakpoint}, which the new build does not hit in frame ${frame}. It now stands at the start of that frame.`;
  await debug.goTo(hit.moment);
  machine.noteHit(batch, arriveAt(debug, hit));
  return earlier < hits.length
    ? `The machine stands at breakpoint ${breakpoint} again, in frame ${frame}.`
    : `The machine stood at hit ${earlier + 1} of breakpoint ${breakpoint} in frame ${frame}. The new build has only ${hits.length}, and it stands at the last.`;
}

/** Gives a hit the line and the label that its instruction has in the machine's present symbols. */
export async function withPresentNames(timeline: Timeline, { hit, position }: Stop): Promise<Stop["hit"]> {
  if (typeof hit.pc !== "string") return hit;
  const { symbols, run } = timeline;
  const [pc, romOffset] = [Number(hit.pc), hit.romOffset === undefined ? undefined : Number(hit.romOffset)];
  const stored = await breakpoints.get(run.id, Number(hit.breakpoint));
  const bound = stored?.follows?.kind === "line" ? tryToBind(timeline, stored) : undefined;
  // Several lines can share an instruction, and the one that was asked for is named.
  const asked = bound && isBound(bound) ? bound.source : undefined;
  if (asked) showLine({ timeline, here: { ...position, instruction: position.instruction ?? 0 } }, asked);
  const source = formatSource(asked ?? symbols.source.lineAt(pc, romOffset));
  return { ...hit, symbol: symbols.nearest(pc, romOffset), source };
}
