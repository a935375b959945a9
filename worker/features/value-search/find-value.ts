/** `memory` `find`: from what the screen showed at some frames to the variable and the instruction that changes it. */

import { notesIfAny } from "../../base/calls/notes.ts";
import { CallError } from "../../base/errors.ts";
import { describePlace } from "../../base/memory/areas.ts";
import type { Bus } from "../../base/memory/bus.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { pngOf } from "../../formats/pictures/png.ts";
import { Debugger } from "../debugger/debugger.ts";
import { optionalPlace, type PlaceRequest } from "../memory/place.ts";
import { findCandidates, type Observation } from "./candidates.ts";
import { describeEvidence, describeReading, nameOf } from "./describe.ts";
import { type Ranked, RIVAL_BITS, rank } from "./rank.ts";
import { Replays, sample, valueAt } from "./replay.ts";
import { findWriter } from "./writer.ts";

const USUAL_MATCHES = 5;
/** A candidate that is this many bits less likely than the best is not listed by default. */
const LISTED_BITS = 8;
/** A frame that is to settle a doubt must come this long after a change, so that the screen has caught up. */
const SETTLED_FRAMES = 12;

interface FindRequest extends PlaceRequest {
  values: Observation[];
  limit?: number;
  timeBudget?: number;
}

function checked({ timeline: { journal } }: MachineContext, values: Observation[]): Observation[] {
  const observations = values.toSorted((a, b) => a.frame - b.frame);
  const end = journal.endOf(journal.position.branch).frame;
  for (const [index, { frame }] of observations.entries()) {
    if (frame > end)
      throw new CallError(`Frame ${frame} has not been played. This branch has frames 0 to ${end}.`);
    if (frame === observations[index - 1]?.frame) throw new CallError(`Frame ${frame} is given twice.`);
  }
  if (new Set(values.map(({ value }) => value)).size > 1) return observations;
  throw new CallError(
    "Give two frames at which the screen showed different values. Play on until the number changes.",
  );
}

/** Finds a frame between the observations at which two candidates had settled on different values. */
function tellingFrame(a: Ranked, b: Ranked, observations: Observation[]): number | undefined {
  const [from, to] = [observations[0]?.frame ?? 0, observations.at(-1)?.frame ?? 0];
  const changes = [...a.history.changes, ...b.history.changes]
    .map(({ frame }) => frame)
    .sort((x, y) => x - y);
  const gaps = changes.map((frame, index) => ({ frame, length: (changes[index + 1] ?? to) - frame }));
  return gaps
    .filter(({ frame, length }) => frame >= from && length > SETTLED_FRAMES)
    .sort((x, y) => y.length - x.length)
    .map(({ frame, length }) => frame + length - 1)
    .find(
      (frame) =>
        Math.abs((valueAt(a.history, frame) ?? Number.NaN) - (valueAt(b.history, frame) ?? Number.NaN)) > 0,
    );
}

/** Says what is in doubt about the best match, and what would settle it. */
function doubtOf(
  ranked: Ranked[],
  observations: Observation[],
  bus: Bus,
): { note: string; frame?: number } | undefined {
  const [best] = ranked;
  if (!best)
    return {
      note: 'No place in RAM held those values. Check them against the pictures. A bar or a number that rolls needs op "search" and "searchNext", with "dec" or "inc".',
    };
  const rival = ranked.find((one) => one !== best && !one.copyOf && one.cost < best.cost + RIVAL_BITS);
  const frame = rival && tellingFrame(best, rival, observations);
  if (rival && frame !== undefined) {
    const [first, second] = [best, rival].map(
      (one) => `${valueAt(one.history, frame)} means ${nameOf(one, bus)}`,
    );
    return {
      frame,
      note: `More than one place fits. The picture is of frame ${frame}, where ${first} and ${second}. Add what it shows to "values".`,
    };
  }
  const again = 'Play on until the number changes again, and add that frame to "values".';
  if (rival)
    return { note: `${nameOf(best, bus)} and ${nameOf(rival, bus)} fit about equally well. ${again}` };
  const { counts, screen } = best.trial ?? {};
  // A number that flashes or lies over scenery cannot be told from a sprite, but a third value rules out chance.
  if (counts && (screen === "number" || (screen === "small" && observations.length > 2))) return undefined;
  return {
    note: `No match was seen both to count and to change the number on the screen, so the first may be a copy or a coincidence. ${again}`,
  };
}

async function describeMatches(replays: Replays, listed: Ranked[]) {
  const { timeline, context, budgetSeconds } = replays;
  const debug = listed.length > 0 && (await Debugger.open(timeline, context.control, budgetSeconds));
  const writers = [];
  for (const one of listed) {
    if (one.change) await replays.visit(one.change.frame);
    const found =
      debug && one.change && !replays.stopped ? await findWriter(debug, one, one.change) : undefined;
    one.reading = found?.reading ?? one.reading;
    writers.push({ writer: found?.writer ?? null, setBy: found?.setBy });
    if (debug) replays.stopped ??= debug.stopped;
  }
  return writers;
}

export async function findValue(context: MachineContext, args: FindRequest) {
  const { timeline } = context;
  const { emulator, symbols } = timeline;
  const observations = checked(context, args.values);
  const place = optionalPlace(timeline, args);
  const replays = new Replays(context, args.timeBudget);
  const { ranked, listed, writers, frame, picture } = await timeline.temporarily(async () => {
    const sampled = await sample(replays, observations, place, args.length);
    const candidates = replays.stopped ? [] : await findCandidates(sampled, emulator.bus.endian);
    const ranked = candidates.length > 0 ? await rank(replays, candidates, sampled) : [];
    const worstCost =
      args.limit === undefined ? (ranked[0]?.cost ?? 0) + LISTED_BITS : Number.POSITIVE_INFINITY;
    const listed = ranked.filter(({ cost }) => cost < worstCost).slice(0, args.limit ?? USUAL_MATCHES);
    const writers = await describeMatches(replays, listed);
    const frame = doubtOf(ranked, observations, emulator.bus)?.frame;
    if (frame !== undefined) await replays.seek(frame);
    return { ranked, listed, writers, frame, picture: frame === undefined ? undefined : timeline.picture() };
  });
  emulator.debug.show(timeline.journal.position);
  const { bus } = emulator;
  const { stopped } = replays;
  const matches = listed.map((one, index) => {
    const where = describePlace(bus, one.region, one.reading.offset);
    return {
      ...where,
      symbol: where.address === undefined ? undefined : symbols.nameAt(Number(where.address)),
      ...describeReading(one.reading, bus),
      evidence: stopped ? undefined : describeEvidence(one, bus),
      ...writers[index],
    };
  });
  const note = stopped
    ? 'It stopped before it had weighed the matches. Give frames that are closer together, or a larger "timeBudget".'
    : doubtOf(ranked, observations, bus)?.note;
  return {
    matches,
    stopped,
    tellingFrame: stopped ? undefined : frame,
    notes: notesIfAny([note]),
    images: picture && !stopped ? [pngOf(picture)] : [],
  };
}
