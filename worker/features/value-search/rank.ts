/** Orders the candidates by what replays and trials show of them. */

import type { Candidate, Sampled } from "./candidates.ts";
import { type Change, follow, type History, type Replays } from "./replay.ts";
import { type Trial, tryCandidate } from "./trials.ts";

const MOST_TRIALS = 60;
/** A candidate within this many bits of the best is its rival. */
export const RIVAL_BITS = 4;
/** What each finding of a trial is worth, in bits. */
const WORTH = { counts: 4, number: 8, small: 3, more: 1, nothing: -2 };
/** A candidate that spends all its time outside the observed values loses this many bits. */
const STRAY_COST = 6;

export interface Ranked extends Candidate {
  history: History;
  /** Its last change to a value that was observed. */
  change: Change | undefined;
  trial?: Trial | undefined;
  copyOf?: Ranked | undefined;
}

/** Each observation of a new value, with the change that brought it about. The latest is first. */
function changesSeen({ frames, history }: Omit<Ranked, "change">, observations: Sampled[]) {
  return observations
    .flatMap((seen, index) => {
      const { value } = seen;
      if (index === 0 || value === observations[index - 1]?.value) return [];
      const change = history.changes.findLast(({ frame }) => frame <= (frames[index] as number));
      return change?.value === value ? [{ change, seen }] : [];
    })
    .reverse();
}

export async function rank(
  replays: Replays,
  candidates: Candidate[],
  observations: Sampled[],
): Promise<Ranked[]> {
  const histories = await follow(replays, candidates, observations);
  const isWhole = !replays.stopped;
  const ranked = candidates.map((candidate, index): Ranked => {
    const history = histories[index] as History;
    const cost = candidate.cost + Math.log2(1 + history.changeCount) + STRAY_COST * history.strayShare;
    const change = changesSeen({ ...candidate, history }, observations)[0]?.change;
    return isWhole ? { ...candidate, history, cost, change } : { ...candidate, history, change: undefined };
  });
  const cheapestFirst = () => ranked.sort((a, b) => a.cost - b.cost);
  const likeliest = cheapestFirst().slice(0, MOST_TRIALS);
  for (const one of likeliest) {
    const atBest = one.cost - WORTH.counts - WORTH.number;
    if (replays.stopped || likeliest.some(({ cost }) => cost + RIVAL_BITS <= atBest)) break;
    if (one.copyOf) continue;
    const others = ranked.filter((other) => other !== one);
    // The last change may have been a new game's, which sets the variable whatever it was.
    for (const { change, seen } of changesSeen(one, observations).slice(0, 3)) {
      if (one.trial?.counts || Number.isNaN(change.before)) continue;
      one.trial = (await tryCandidate(replays, one, others, change, seen)) ?? one.trial;
    }
    if (!one.trial) continue;
    one.cost -= WORTH[one.trial.screen] + (one.trial.counts ? WORTH.counts : 0);
    for (const other of others)
      if (one.trial.copies.includes(other) && one.copyOf !== other) other.copyOf ??= one;
  }
  // A copy comes just after what it copies, and makes that as likely as itself.
  for (const { copyOf, cost } of ranked) if (copyOf) copyOf.cost = Math.min(copyOf.cost, cost);
  for (const one of ranked) if (one.copyOf) one.cost = one.copyOf.cost + 0.01 + Math.max(0, one.cost) / 1e4;
  return cheapestFirst();
}
