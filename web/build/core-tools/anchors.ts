/** An anchor says how to find one value in any build of a core. docs/cores.md explains the method. */
import { hex } from "@scure/base";
import { sha1Hex } from "../../../worker/base/hash.ts";
import { type FunctionBody, outlineOf } from "../../../worker/cores/wasm/outline.ts";
import type { Listing, Place } from "./listing.ts";

export interface Anchor {
  /** Each is a run of the listing's words, with brackets around the instruction that gives the value. */
  patterns: string[];
  /** Where the compiler left several identical copies of the code: which one this is, from 1, and how many there are. */
  copy?: [nth: number, of: number];
  /** Where no instruction has the value itself: how far it is past the one that the patterns give. */
  plus?: number;
  /** The exact bytes at a site, or a hash of a function's, in the binary that the values are for. */
  bytes?: string | undefined;
}

/** Both are keyed by a value's dotted name in `layout.json` or `code.json`, such as "statics.PPU.OAMData". */
export type Values = Record<string, number>;
export type Anchors = Record<string, Anchor>;

const SITE_BYTES = 12;
const MOST_PATTERNS = 3;
const PATTERN_LENGTHS = [12, 20, 32, 56, 96];
/** A pattern gets this many more words than it needs, so that a look-alike in another build is less likely to match. */
const SPARE_WORDS = 6;
const MOST_MATCHES = 100;

const sectionOf = (name: string) => name.split(".")[0];

/** The section of the file that a value is in says what it is. */
function valueAt(listing: Listing, name: string, { start, body, operand }: Place): number | undefined {
  const section = sectionOf(name);
  if (section === "slots") return listing.table.indexOf(body.index);
  return section === "sites" ? start : section === "functions" ? body.index : operand;
}

export function bytesOf(
  wasm: Uint8Array,
  functions: FunctionBody[],
  name: string,
  value: number,
): string | undefined {
  if (sectionOf(name) === "sites") return hex.encode(wasm.subarray(value, value + SITE_BYTES));
  const body = sectionOf(name) === "functions" && functions.find(({ index }) => index === value);
  return body ? sha1Hex(wasm.subarray(body.start, body.end)).slice(0, 12) : undefined;
}

/** Stops the build unless every site and function has exactly the bytes that its anchor recorded. */
export function requireKnownCode(core: string, wasm: Uint8Array, values: Values, anchors: Anchors): void {
  const { functions } = outlineOf(wasm);
  const wrong = Object.entries(values).filter(
    ([name, value]) => !anchors[name] || anchors[name].bytes !== bytesOf(wasm, functions, name, value),
  );
  if (wrong.length === 0) return;
  const names = wrong.slice(0, 5).map(([name]) => name);
  throw new Error(
    `${wrong.length} of ${core}'s values have no anchor or point at other code than expected, such as ${names.join(", ")}. Run "npm run cores:check -- ${core}".`,
  );
}

/** The different values that a pattern gives, in the order of the code. */
function candidatesOf(listing: Listing, name: string, pattern: string): number[] {
  const marked = pattern.split(" ").findIndex((word) => word.startsWith("["));
  const matches = listing.find(pattern.replace(/[[\]]/g, "").split(" "));
  // So many matches say nothing, and decoding them all would be slow.
  if (matches.length > MOST_MATCHES) return [];
  const places = matches.flatMap((position) => listing.placeAt(position + marked) ?? []);
  return [...new Set(places.flatMap((place) => valueAt(listing, name, place) ?? []))].filter(
    (value) => value >= 0,
  );
}

/** Finds a value, or says why it cannot. A pattern may have been lost, but all that still match must agree on one value. */
export function resolve(
  listing: Listing,
  name: string,
  { patterns, copy, plus = 0 }: Anchor,
): number | string {
  const matched = patterns
    .map((pattern) => candidatesOf(listing, name, pattern))
    .filter(({ length }) => length > 0);
  if (matched.length === 0) return "is not found";
  const agreed = matched.reduce((common, candidates) => common.filter((value) => candidates.includes(value)));
  const [nth, count] = copy ?? [1, 1];
  const value = agreed.length === count ? agreed[nth - 1] : undefined;
  return value === undefined
    ? `is ambiguous, among ${[...new Set(matched.flat())].join(", ")}`
    : value + plus;
}

/** Patterns of growing length, with `share` of their words before the place. Those within its function come first. */
function* patternsAround(listing: Listing, place: Place, share: number, spare: number): Generator<string> {
  const own = listing.placesOf(place.body);
  for (const reach of [0, Number.POSITIVE_INFINITY])
    for (const length of PATTERN_LENGTHS.map((words) => words + spare)) {
      const before = Math.round((length - 1) * share);
      const start = Math.max(place.position - before, (own[0]?.position ?? 0) - 1 - reach, 0);
      const end = Math.min(start + length, (own.at(-1)?.position ?? 0) + 1 + reach);
      const words = listing.wordsAt(start, end - start);
      yield words.map((word, nth) => (start + nth === place.position ? `[${word}]` : word)).join(" ");
    }
}

/** Up to `count` items, evenly spread and clear of the ends. */
function spread<Item>(items: Item[], count: number): Item[] {
  const picks = Array.from({ length: count }, (_, nth) => Math.floor(((nth + 0.5) * items.length) / count));
  return items.filter((_, nth) => picks.includes(nth));
}

function placesFor(listing: Listing, name: string, value: number): Place[] {
  const section = sectionOf(name);
  if (section === "sites") return [listing.placeAtOffset(value) ?? []].flat();
  if (section !== "functions" && section !== "slots") return listing.usesOf(value);
  const body = listing.functions.find(
    ({ index }) => index === (section === "slots" ? listing.table[value] : value),
  );
  return body ? listing.placesOf(body) : [];
}

/** `uses` are instructions that have the value, or one that is a fixed distance from it. They are searched for if left out. */
export function makeAnchor(
  listing: Listing,
  name: string,
  value: number,
  uses = placesFor(listing, name, value),
): Anchor {
  const [first] = uses;
  const given = first && valueAt(listing, name, first);
  if (!first || given === undefined || uses.some((place) => valueAt(listing, name, place) !== given))
    throw new Error(`${name} needs the offsets of instructions that all have the same value.`);
  const rest = {
    ...(value !== given && { plus: value - given }),
    bytes: bytesOf(listing.wasm, listing.functions, name, value),
  };
  const patterns = new Set<string>();
  for (const share of [0.5, 1, 0])
    for (const place of spread(uses, MOST_PATTERNS)) {
      if (patterns.size === MOST_PATTERNS) break;
      const tried = [...patternsAround(listing, place, share, 0)];
      const enough = tried.findIndex((pattern) => candidatesOf(listing, name, pattern).join() === `${given}`);
      const pattern = [...patternsAround(listing, place, share, SPARE_WORDS)][enough];
      if (pattern) patterns.add(pattern);
    }
  if (patterns.size > 0) return { patterns: [...patterns], ...rest };
  const longest =
    [...patternsAround(listing, spread(uses, 1)[0] ?? first, 0.5, 0)][PATTERN_LENGTHS.length - 1] ?? "";
  const copies = candidatesOf(listing, name, longest);
  if (!copies.includes(given)) throw new Error(`The code around ${name} is too common to anchor it.`);
  return { patterns: [longest], copy: [copies.indexOf(given) + 1, copies.length], ...rest };
}
