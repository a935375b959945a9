/** Ways to spoil a good file. Random bytes seldom get past a signature, so these keep most of a sample. */

import fc from "fast-check";
import { strToU8 } from "fflate";
import { expect } from "vitest";
import { CallError } from "../../worker/base/errors.ts";
import { isFull } from "../support/tier.ts";

const EDGE_BYTES = [0, 1, 0x7f, 0x80, 0xfe, 0xff];
const WORDS = ["", "-1", "0", "ffffffff", "99999999999999999999", "1e999", "__proto__", "constructor", "é\0"];
const VALUES = [null, true, -1, 0, 0.5, 255, 2 ** 31, 2 ** 53, "", "zz", "constructor", [], [[]], {}];

const edits = (edit) => fc.array(fc.tuple(fc.noBias(fc.nat()), edit), { minLength: 1, maxLength: 4 });

/** `hot` are the [start, end) stretches where the headers are. */
export function damagedBytes(sample, hot = [[0, sample.length]]) {
  const offset = fc.oneof(...hot.map(([start, end]) => fc.noBias(fc.integer({ min: start, max: end - 1 }))));
  const byte = fc.oneof(fc.constantFrom(...EDGE_BYTES), fc.nat(255));
  const size = fc.option(fc.oneof(offset, fc.nat(2 * sample.length)), { freq: 2, nil: sample.length });
  return fc.tuple(fc.array(fc.tuple(offset, byte), { maxLength: 8 }), size).map(([pokes, length]) => {
    const bytes = new Uint8Array(length);
    bytes.set(sample.subarray(0, length));
    for (const [at, value] of pokes) bytes[at] = value;
    return bytes;
  });
}

/** Words and marks are swapped for awkward ones, or for others of the file. */
export function damagedText(sample) {
  const tokens = sample.match(/\w+|\W/g);
  const swapped = edits(fc.oneof(fc.constantFrom(...WORDS), fc.constantFrom(...tokens))).map((changes) =>
    strToU8(changes.reduce((all, [at, word]) => all.with(at % all.length, word), tokens).join("")),
  );
  return fc.oneof({ arbitrary: swapped, weight: 3 }, damagedBytes(strToU8(sample)));
}

function slotsOf(value) {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])]);
}

/** Fields at any depth are dropped, or given another value. */
export function damagedValue(sample) {
  return edits(fc.constantFrom(undefined, ...VALUES)).map((changes) => {
    const value = structuredClone(sample);
    for (const [at, other] of changes) {
      const slots = slotsOf(value);
      const [holder = {}, key] = slots[at % slots.length] ?? [];
      if (other === undefined) delete holder[key];
      else holder[key] = structuredClone(other);
    }
    return value;
  });
}

export function damagedJson(text) {
  return damagedValue(JSON.parse(text)).map((value) => strToU8(JSON.stringify(value)));
}

/** What a bug in a parser leaves in a message. */
const UNCLEAR = /\[object |\bNaN\b|Cannot read prop|is not a function|is not iterable/;

/** `npm run fuzz` tries more, from a new seed. `share` is for a parser that is slow to reach. */
export async function fuzz(inputs, parse, share = 1) {
  const isLong = process.env.TIER === "long";
  const usualRuns = isFull ? 300 : 100;
  const { FUZZ_RUNS = isLong ? 10_000 : usualRuns, FUZZ_SEED = isLong ? Date.now() : 1 } = process.env;
  const outcomes = { accepted: 0, refused: 0 };
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await parse(input);
      outcomes.accepted++;
    } catch (error) {
      const isRefusal = error instanceof CallError || error.status < 500;
      if (!isRefusal || UNCLEAR.test(error.message.replace(/"(\\.|[^"])*"/g, ""))) throw error;
      outcomes.refused++;
    }
  });
  const options = { numRuns: Math.ceil(FUZZ_RUNS * share), seed: Number(FUZZ_SEED) };
  await fc.assert(property, options);
  // Otherwise the damage is too heavy or too light to be reaching the parser.
  expect(Math.min(outcomes.accepted, outcomes.refused), JSON.stringify(outcomes)).toBeGreaterThan(0);
}
