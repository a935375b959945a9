/** Works out which hooks an edit puts into the running game or takes out of it, and gives it what is safe. */

import { equalBytes } from "../../base/bytes.ts";
import { editRom, liveBytes } from "../../engine/emulator/rom-edits.ts";
import { editsOf } from "../../engine/journal/differences.ts";
import type { Claim, HookSite } from "../../engine/storage/records.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import { bytesIn, overlaps, without } from "./claims.ts";
import type { CopyState } from "./edit-history.ts";
import type { Hazard, Stretch } from "./live-edits.ts";

const interiorOf = ({ offset, length, address }: HookSite): Stretch => ({
  offset: offset + 1,
  length: length - 1,
  address: address + 1,
});

const keyOf = ({ offset, length, hook }: Claim) => `${offset} ${length} ${hook?.offset}`;

/** `earlier` has the claims of the copy's history, newest first. The running game may still have any of those hooks. */
function hazardsOf(
  running: Uint8Array,
  { claims }: CopyState,
  earlier: Claim[],
  missing: Extent[],
): Hazard[] {
  const isRunning = (hook: HookSite) => equalBytes(bytesIn(running, hook), hook.jump);
  const isChanging = (extent: Extent) => missing.some((other) => overlaps(other, extent));
  const arriving = claims.flatMap(({ hook }) =>
    hook && !isRunning(hook) ? { site: hook, zone: [interiorOf(hook)], moves: hook.moves } : [],
  );
  const seen = new Set(claims.map(keyOf));
  const leaving = earlier.flatMap((claim): Hazard[] => {
    const { hook, offset, length } = claim;
    if (!hook || seen.has(keyOf(claim)) || !isChanging(claim)) return [];
    seen.add(keyOf(claim));
    const vacated = { offset, length, address: hook.space };
    const lost = { vacated, lostReturns: hook.returns };
    // Space that is all one byte holds no code, as when the run has gone back to before the hook.
    if (bytesIn(running, claim).every((byte) => byte === running[offset])) return [];
    if (!isRunning(hook)) return [{ site: hook, zone: [vacated], moves: [], ...lost }];
    const moves = hook.moves.map((move) => ({ ...move, from: move.to, to: move.from }));
    return [{ site: hook, zone: [vacated, interiorOf(hook)], moves, ...lost }];
  });
  return [...arriving, ...leaving];
}

/** Gives the running game the bytes that it is `missing`. `isHeldBack` if some must wait for the CPU to move on. */
export async function giveToGame(
  timeline: Timeline,
  state: CopyState,
  missing: Extent[],
  { earlier, hazard }: { earlier: Claim[]; hazard: Hazard | undefined },
): Promise<{ isHeldBack: boolean; notes: string[] }> {
  const { emulator } = timeline;
  const edits = editsOf(state.bytes, missing);
  const isLive = liveBytes(emulator);
  const hazards = [
    ...hazardsOf(emulator.image.edited, state, earlier, missing),
    ...(hazard?.zone.length ? [hazard] : []),
  ].filter(({ site }) => missing.length > 0 && isLive(site.offset));
  const { changes, blocking } =
    hazards.length > 0
      ? await (await import("./live-edits.ts")).clearWay(timeline, edits, hazards)
      : { changes: [], blocking: [] };
  if (blocking.length === 0) {
    editRom(timeline, edits);
    for (const change of changes) timeline.apply(change);
    const moved =
      "The CPU was in the middle of that code, so it was moved to the same instruction in its new place.";
    return { isHeldBack: false, notes: changes.length > 0 ? [moved] : [] };
  }
  // With its jump gone, a hook's code can be left to finish.
  const canFinish =
    hazards.every(({ vacated }) => vacated) &&
    blocking.every(
      ({ hazard: { site }, address = -1 }) =>
        address <= site.address || address >= site.address + site.length,
    );
  const kept = hazards.flatMap(({ vacated }) => vacated ?? []);
  if (canFinish)
    editRom(
      timeline,
      editsOf(
        state.bytes,
        missing.flatMap((extent) => without(extent, kept)),
      ),
    );
  const note = canFinish
    ? "The hook is switched off, but the CPU is still in its code, so the running game keeps those bytes."
    : "The CPU is in the middle of that code, so the running game has not been given this edit.";
  return { isHeldBack: true, notes: [`${note} Run a frame first.`] };
}
