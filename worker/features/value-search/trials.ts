/**
 * Tries a candidate by changing it just before the game did, outside the journal, and comparing with a run that is left
 * alone. The variable itself keeps the difference and passes it on to its copies and the screen. A copy loses it.
 */

import type { Bus } from "../../base/memory/bus.ts";
import type { Picture } from "../../formats/pictures/picture.ts";
import type { Candidate, Sampled } from "./candidates.ts";
import { bytesFor, capacityOf, firstCarry, type Reading } from "./encodings.ts";
import { type Change, type Replays, shownAt } from "./replay.ts";
import { Stretch } from "./stretch.ts";

/** Most displays have caught up this long after a change. One that has not is given the second time. */
const WAITS = [10, 240] as const;
/** A number on the screen fits in this many pixels. */
const NUMBER_BOX = { width: 128, height: 32 };
/** Of the pixels of something that has moved, about half are background both before and after. */
const STILL_SHARE = 0.85;

export interface Trial {
  /** The game worked its new value out from its old one. */
  counts: boolean;
  /** What changing it changed in the picture. A `number` is a small part that still looked the same when it was seen. */
  screen: "nothing" | "number" | "small" | "more";
  /** The other candidates that came to hold its changed value. */
  copies: Candidate[];
  /** The widest of its readings into whose top byte the game carries. */
  carriesInto: Reading | undefined;
}

function differenceOf(a: Picture, b: Picture, seen: Picture): Trial["screen"] {
  if (a.width !== b.width || a.height !== b.height) return "more";
  let [left, right, top, bottom] = [a.width, -1, a.height, -1];
  let [differing, still] = [0, 0];
  for (let at = 0; at < a.pixels.length; at++) {
    if (a.pixels[at] === b.pixels[at]) continue;
    differing++;
    if (a.pixels[at] === seen.pixels[at]) still++;
    const [x, y] = [at % a.width, Math.floor(at / a.width)];
    [left, right, top, bottom] = [Math.min(left, x), Math.max(right, x), Math.min(top, y), y];
  }
  if (right < 0) return "nothing";
  if (right - left >= NUMBER_BOX.width || bottom - top >= NUMBER_BOX.height) return "more";
  return still >= STILL_SHARE * differing ? "number" : "small";
}

/**
 * The amounts to try changing a value by. None undoes the game's own change, because that would look the same as
 * stopping the game. There is one each way, because the game may keep the value within limits.
 */
function nudgesFor(reading: Reading, before: number, delta: number): number[] {
  const unit = Math.max(1, Math.abs(reading.encoding.scale)) * (delta > 0 ? -1 : 1);
  const isUsable = (nudge: number) =>
    nudge !== -delta &&
    [before + nudge, before + nudge + delta].every(
      (value) => (value > 0 || before < 0) && bytesFor(reading, value),
    );
  return [1, -1].flatMap((way) => [way * unit, 2 * way * unit, 3 * way * unit].find(isUsable) ?? []);
}

/** Puts the number at the edge of each wider reading, the widest first, to see whether the game carries over it. */
async function findCarry(stretch: Stretch, { region, reading, alternatives }: Candidate, delta: number) {
  const reachOf = ({ encoding }: Reading) => capacityOf(encoding) * encoding.scale;
  const mayCarry = ({ encoding }: Reading) =>
    encoding.scale >= 1 &&
    (encoding.size > reading.encoding.size || encoding.format !== reading.encoding.format);
  for (const other of alternatives.filter(mayCarry).sort((a, b) => reachOf(b) - reachOf(a))) {
    const edge = firstCarry(other) - Math.max(0, delta);
    const isTelling =
      firstCarry(other) > Math.abs(delta) && (other.encoding.size > 1 || other.encoding.format === "bcd");
    if (!isTelling || !bytesFor(other, edge) || !bytesFor(other, edge + delta)) continue;
    const poke = { region, reading: other, value: edge, after: 0 };
    if ((await stretch.run(1, (bus) => shownAt(bus, region, other), poke)) === edge + delta) return other;
  }
  return undefined;
}

/** `seen` is the observation that the change led to. Returns undefined if time ran out. */
export async function tryCandidate(
  replays: Replays,
  candidate: Candidate,
  others: Candidate[],
  change: Change,
  seen: Sampled,
): Promise<Trial | undefined> {
  const { emulator } = replays.timeline;
  const { region, reading } = candidate;
  const stretch = await Stretch.open(replays, change.frame - 1);
  const read = (bus: Bus) => shownAt(bus, region, reading);
  const [before, after] = [read(emulator.bus), await stretch.run(1, read)];
  const nudges = nudgesFor(reading, before, after - before);
  let kept: number | undefined;
  for (const nudge of nudges) {
    const poke = { region, reading, value: before + nudge, after: 0 };
    if (kept === undefined && (await stretch.run(1, read, poke)) === after + nudge) kept = nudge;
  }
  const counts = kept !== undefined;
  const trial: Trial = { counts, screen: "nothing", copies: [], carriesInto: undefined };
  if (counts && after !== before) trial.carriesInto = await findCarry(stretch, candidate, after - before);

  // One that the game sets outright can still be changed afterwards.
  const nudge = kept ?? nudges[0];
  const look = (bus: Bus) => ({
    picture: emulator.picture(),
    values: others.map((other) => shownAt(bus, other.region, other.reading)),
  });
  const longest = Math.max(WAITS[0], seen.frame - change.frame + 1);
  for (const frames of new Set(WAITS.slice(0, counts ? 2 : 1).map((wait) => Math.min(wait, longest)))) {
    if (nudge === undefined || trial.screen !== "nothing") break;
    const poke = { region, reading, value: (counts ? before : after) + nudge, after: counts ? 0 : 1 };
    const [alone, nudged] = [await stretch.run(frames, look), await stretch.run(frames, look, poke)];
    trial.screen = differenceOf(alone.picture, nudged.picture, seen.picture);
    trial.copies = others.filter(
      (_, index) => nudged.values[index] === (alone.values[index] as number) + nudge,
    );
  }
  return replays.stopped ? undefined : trial;
}
