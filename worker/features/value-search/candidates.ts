/** Finds the places in RAM that held what the screen showed, in any encoding. */

import type { MemoryReader } from "../../base/memory/reader.ts";
import type { Area } from "../../base/memory/search.ts";
import { TimeSlicer } from "../../base/time-slicer.ts";
import type { Picture } from "../../formats/pictures/picture.ts";
import {
  biasFor,
  costOfBias,
  type Encoding,
  encodingsFor,
  lengthOf,
  offsetOfByte,
  offsetsOf,
  type Reading,
  shownBy,
} from "./encodings.ts";

/** How many frames the screen may be behind RAM. The long ones are for a display that waits for an animation. */
export const LAGS = [0, 1, 2, 3, 4, 6, 8, 16, 32, 64, 128];
/** Only an encoding that costs less than this is tried with a lag of more than `SHORT_LAGS` allows. */
const PLAIN_COST = 4;
const SHORT_LAGS = LAGS.indexOf(8) + 1;
const MOST_CANDIDATES = 1000;
/** The list of matches is cut to the better half when it reaches this length. */
const MOST_KEPT = 40_000;

export interface Observation {
  frame: number;
  value: number;
}

/** An observation with RAM as it was at each of `LAGS`, as far as the run goes back. */
export interface Sampled extends Observation {
  samples: Area[][];
  picture: Picture;
}

interface Match extends Reading {
  area: number;
  /** For each observation, the index in `LAGS` at which it held the value. */
  lags: number[];
  cost: number;
}

export interface Candidate {
  region: string;
  /** Its offsets count from the start of the region. */
  reading: Reading;
  /** Other sizes and orders that read the same changing bytes as the same values. */
  alternatives: Reading[];
  /** For each observation, the latest frame at which it held the value. */
  frames: number[];
  /** How unlikely it is, in bits. */
  cost: number;
}

/** What an observation has of one area. */
interface Seen {
  value: number;
  samples: Uint8Array[];
}

/** Marks the bytes that are not the same in all the samples of two observations. */
function changedBytes(a: Seen, b: Seen): Uint8Array {
  const first = a.samples[0] as Uint8Array;
  const changed = new Uint8Array(first.length);
  for (const sample of [...a.samples, ...b.samples])
    for (let at = 0; at < first.length; at++) if (sample[at] !== first[at]) changed[at] = 1;
  return changed;
}

/** Lists the offsets from which `length` bytes take in a changed one. */
function startsNear(changed: Uint8Array, length: number): number[] {
  const starts: number[] = [];
  for (let at = changed.indexOf(1); at >= 0; at = changed.indexOf(1, at + 1))
    for (let start = Math.max(at - length, starts.at(-1) ?? -1) + 1; start <= at; start++) starts.push(start);
  return starts;
}

function lagsOf(all: Seen[], reading: Reading, count: number): number[] | undefined {
  const lags: number[] = [];
  for (const { value, samples } of all) {
    let lag = 0;
    const end = Math.min(count, samples.length);
    while (lag < end && shownBy(samples[lag] as Uint8Array, reading) !== value) lag++;
    if (lag === end) return undefined;
    lags.push(lag);
  }
  return lags;
}

/** A byte that is never the same in two samples fits by chance far more often than one that is steady. */
function costOfLags(all: Seen[], reading: Reading, lags: number[]): number {
  return all.reduce((sum, { samples }, index) => {
    const lag = lags[index] as number;
    const looked = samples.slice(0, Math.max(SHORT_LAGS, lag + 1));
    const distinct = new Set(looked.map((sample) => shownBy(sample, reading))).size;
    return sum + Math.log2(distinct) + (lag < SHORT_LAGS ? lag / 4 : 2 + lag / 4);
  }, 0);
}

/** `all` starts with the largest value, whose last digit is the last byte even in text that is written from the left. */
function bestMatchAt(all: Seen[], encoding: Encoding, offset: number, digitsShown: number) {
  const { value, samples } = all[0] as Seen;
  let best: Omit<Match, "area"> | undefined;
  let before = Number.NaN;
  for (let lag = 0; lag < samples.length; lag++) {
    const bias = biasFor(samples[lag] as Uint8Array, offset, encoding, value);
    if (bias === before || Number.isNaN(bias)) continue;
    before = bias;
    const plainCost = encoding.cost + costOfBias(encoding, bias, digitsShown);
    const count = plainCost < PLAIN_COST ? LAGS.length : SHORT_LAGS;
    if (lag >= count || plainCost >= (best?.cost ?? Number.POSITIVE_INFINITY)) continue;
    const reading = { encoding, offset, bias };
    const lags = lagsOf(all, reading, count);
    const cost = lags ? plainCost + costOfLags(all, reading, lags) : Number.POSITIVE_INFINITY;
    if (lags && !(best && best.cost <= cost)) best = { ...reading, lags, cost };
  }
  return best;
}

async function findMatches(sampled: Sampled[], endian: MemoryReader["endian"]): Promise<Match[]> {
  const encodings = encodingsFor(
    sampled.map(({ value }) => value),
    endian,
  );
  const slicer = new TimeSlicer();
  let matches: Match[] = [];
  let tried = 0;
  const cheapestFirst = () => matches.sort((a, b) => a.cost - b.cost);
  for (const area of sampled[0]?.samples[0]?.keys() ?? []) {
    const all = sampled.map(({ value, samples }) => ({
      value,
      samples: samples.map((areas) => (areas[area] as Area).bytes),
    }));
    const [largest, smallest] = [all[0] as Seen, all.at(-1) as Seen];
    const changed = changedBytes(largest, smallest);
    const starts = startsNear(changed, Math.max(...encodings.map(lengthOf)));
    for (const encoding of encodings) {
      const digitsShown = String(Math.floor(largest.value / encoding.scale)).length;
      const last = changed.length - lengthOf(encoding);
      for (const offset of starts) {
        if (offset > last) break;
        if (tried++ % 4096 === 0 && slicer.isDue) await slicer.yield();
        let hasChanged = false;
        for (let rank = 0; rank < encoding.size && !hasChanged; rank++)
          hasChanged = changed[offsetOfByte(encoding, offset, rank)] === 1;
        const match = hasChanged && bestMatchAt(all, encoding, offset, digitsShown);
        if (match && matches.push({ ...match, area }) === MOST_KEPT)
          matches = cheapestFirst().slice(0, MOST_KEPT / 2);
      }
    }
  }
  return cheapestFirst();
}

/** Lists the likeliest places first. Readings that rest on the same changing bytes make one candidate. */
export async function findCandidates(
  observed: Sampled[],
  endian: MemoryReader["endian"],
): Promise<Candidate[]> {
  const sampled = observed.toSorted((a, b) => b.value - a.value);
  const candidates: Candidate[] = [];
  const owners = new Map<string, Candidate>();
  const slicer = new TimeSlicer();
  for (const { area, lags, cost, ...inArea } of await findMatches(sampled, endian)) {
    if (slicer.isDue) await slicer.yield();
    const areas = sampled.map(({ samples }, index) => samples[lags[index] as number]?.[area] as Area);
    const { name: region, offset: start, bytes } = areas[0] as Area;
    const changing = offsetsOf(inArea).filter((at) => areas.some((other) => other.bytes[at] !== bytes[at]));
    const keys = changing.map((at) => `${area} ${at}`);
    const reading = { ...inArea, offset: start + inArea.offset };
    const owner = keys.map((key) => owners.get(key)).find((known) => known !== undefined);
    if (owner) {
      if (owner.reading.bias === reading.bias) owner.alternatives.push(reading);
    } else if (candidates.length < MOST_CANDIDATES) {
      const frames = observed.map(
        (one) => one.frame - (LAGS[lags[sampled.indexOf(one)] as number] as number),
      );
      const candidate = { region, reading, alternatives: [], frames, cost };
      candidates.push(candidate);
      for (const key of keys) owners.set(key, candidate);
    }
  }
  return candidates;
}
