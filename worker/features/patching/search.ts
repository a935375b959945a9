/** Finds bytes in a ROM, or a run of bytes that differ from each other as the letters of a word do. */
import { CallError } from "../../base/errors.ts";
import { TimeSlicer } from "../../base/time-slicer.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import { ALPHABETS } from "./text-table.ts";

export const MOST_MATCHES = 10_000;
const LONGEST_PATTERN = 256;
const BYTES_A_SLICE = 2 ** 16;
/** A pattern with fewer differences would match all over any ROM. */
const FEWEST_DIFFERENCES = 2;

/** The byte at `at` is `value` or, with `from`, that much more than the byte there. */
interface Rule {
  at: number;
  value: number;
  from?: number;
}

export interface Pattern {
  length: number;
  /** Bytes from one letter to the next. */
  step: number;
  rules: Rule[];
}

/** Undefined stands for any byte. */
export type WildBytes = (number | undefined)[];

export function parseWildHex(text: string): WildBytes {
  const digits = text.replace(/0x|[\s$,]/gi, "");
  const pairs = digits.match(/[\da-f]{2}|\?\?/gi) ?? [];
  if (pairs.length * 2 !== digits.length)
    throw new CallError('"hex": Give two hex digits for each byte, or ?? for any, such as "a9??8d".');
  return pairs.map((pair) => (pair === "??" ? undefined : Number.parseInt(pair, 16)));
}

function checkLength({ length }: { length: number }): void {
  if (length > LONGEST_PATTERN)
    throw new CallError(`Look for ${LONGEST_PATTERN} bytes at most, not ${length}.`);
}

export function exactPattern(wanted: WildBytes): Pattern {
  checkLength(wanted);
  const rules = wanted.flatMap((value, at) => (value === undefined ? [] : [{ at, value }]));
  if (rules.length === 0) throw new CallError("Give at least one byte to look for.");
  return { length: wanted.length, step: 1, rules };
}

/** Gives each letter its index in its alphabet, which may start at any byte. Other characters each stand alone. */
export function lettersOf(text: string): { group: string; value: number }[] {
  return Array.from(text, (character) => {
    const alphabet = ALPHABETS.find((one) => one.includes(character)) ?? character;
    return {
      group: alphabet.length > 2 ? (alphabet[0] as string) : character,
      value: alphabet.indexOf(character),
    };
  });
}

/** Makes two patterns: one with a byte for each letter, and one with two, as in a tile map. */
export function relativePatterns(letters: ({ group: string; value: number } | undefined)[]): Pattern[] {
  checkLength(letters);
  const rules = letters.flatMap((letter, at) => {
    const from = letters.findIndex((other) => other?.group === letter?.group);
    return letter && from < at
      ? [{ at, from, value: (letter.value - (letters[from]?.value ?? 0)) & 0xff }]
      : [];
  });
  if (rules.length < FEWEST_DIFFERENCES || rules.every(({ value }) => value === 0))
    throw new CallError(
      "A relative search needs three or more values, or letters of one case, and not all the same.",
    );
  return [1, 2].map((step) => ({
    length: (letters.length - 1) * step + 1,
    step,
    rules: rules.map(({ at, from, value }) => ({ at: at * step, from: from * step, value })),
  }));
}

export interface Match {
  offset: number;
  pattern: Pattern;
}

function scan(rom: Uint8Array, pattern: Pattern, start: number, end: number, found: Match[]): void {
  const { rules } = pattern;
  const passes = ({ at, from, value }: Rule, offset: number) =>
    (((rom[offset + at] as number) - (from === undefined ? 0 : (rom[offset + from] as number))) & 0xff) ===
    value;
  // The rule that failed last is tried first, so that padding costs one test a byte.
  let likeliest = rules[0] as Rule;
  for (let offset = start; offset < end && found.length < MOST_MATCHES; offset++) {
    if (!passes(likeliest, offset)) continue;
    const failed = rules.find((rule) => !passes(rule, offset));
    if (failed) likeliest = failed;
    else found.push({ offset, pattern });
  }
}

/** Stops at `MOST_MATCHES`. */
export async function search(rom: Uint8Array, patterns: Pattern[], within: Extent): Promise<Match[]> {
  const found: Match[] = [];
  const slicer = new TimeSlicer();
  for (const pattern of patterns) {
    const end = within.offset + within.length - pattern.length + 1;
    for (let start = within.offset; start < end; start += BYTES_A_SLICE) {
      scan(rom, pattern, start, Math.min(end, start + BYTES_A_SLICE), found);
      if (slicer.isDue) await slicer.yield();
    }
  }
  return found;
}
