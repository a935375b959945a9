/** RAM search. It sees only bytes, and its state is plain data that can be stored. */
import { CallError } from "../errors.ts";
import { type MemoryReader, readValue, type ValueFormat } from "./reader.ts";

export interface Area {
  name: string;
  offset: number;
  bytes: Uint8Array;
}

interface Layout {
  size: number;
  as: ValueFormat;
  endian: MemoryReader["endian"];
}

export interface Search extends Layout {
  /** `bytes` is the last reading, and `kept` is 1 for each place that still matches. */
  areas: (Area & { kept: Uint8Array })[];
}

export const COMPARISONS = ["eq", "ne", "gt", "lt", "inc", "dec", "changed", "unchanged"] as const;
export type Comparison = (typeof COMPARISONS)[number];

const MAX_BINARY_SIZE = 4;

function valuesIn(bytes: Uint8Array, { size, as, endian }: Layout): (at: number) => number {
  const reader = { endian, readByte: (at: number) => bytes[at] as number };
  return (at) => readValue(reader, at, size, as);
}

function checkFits({ size, as }: Layout, value: number): void {
  const count = { unsigned: 256, signed: 256, bcd: 100, digits: 10 }[as] ** size;
  const least = as === "signed" ? -count / 2 : 0;
  if (value >= least && value < least + count) return;
  throw new CallError(
    `${value} does not fit in ${size} byte${size > 1 ? "s" : ""} as ${as} (${least} to ${least + count - 1}). Start a search with another "size" or "as".`,
  );
}

export function startSearch(areas: Area[], { value, ...layout }: Layout & { value?: number }): Search {
  if (layout.size > MAX_BINARY_SIZE && layout.as !== "digits") {
    throw new CallError(`"size" is ${MAX_BINARY_SIZE} at most, except as "digits".`);
  }
  if (value !== undefined) checkFits(layout, value);
  const keep = (area: Area) => {
    const valueAt = valuesIn(area.bytes, layout);
    const matches = (at: number) =>
      value === undefined ? !Number.isNaN(valueAt(at)) : valueAt(at) === value;
    return area.bytes.map((_, at) => Number(at + layout.size <= area.bytes.length && matches(at)));
  };
  return { ...layout, areas: areas.map((area) => ({ ...area, kept: keep(area) })) };
}

function testFor(
  search: Search,
  compare: Comparison,
  value: number | undefined,
): (now: number, before: number) => boolean {
  if (value === undefined && (compare === "eq" || compare === "ne")) {
    throw new CallError(
      `"${compare}" needs "value". To compare with the last reading, use "${compare === "eq" ? "unchanged" : "changed"}".`,
    );
  }
  if (value !== undefined && (compare === "changed" || compare === "unchanged")) {
    throw new CallError(`"${compare}" takes no "value". To compare with one, use "eq" or "ne".`);
  }
  if (value !== undefined && compare === "eq") checkFits(search, value);
  switch (compare) {
    case "eq":
    case "unchanged":
      return (now, before) => now === (value ?? before);
    case "ne":
    case "changed":
      return (now, before) => now !== (value ?? before);
    case "gt":
      return (now, before) => now > (value ?? before);
    case "lt":
      return (now, before) => now < (value ?? before);
    case "inc":
      return (now, before) => (value === undefined ? now > before : now - before === value);
    case "dec":
      return (now, before) => (value === undefined ? now < before : before - now === value);
  }
}

export function narrowSearch(
  search: Search,
  read: (name: string, offset: number, length: number) => Uint8Array,
  compare: Comparison,
  value: number | undefined,
): Search {
  const passes = testFor(search, compare, value);
  const areas = search.areas.map((area) => {
    const bytes = read(area.name, area.offset, area.bytes.length);
    const [before, now] = [valuesIn(area.bytes, search), valuesIn(bytes, search)];
    const kept = area.kept.map((was, at) =>
      Number(was === 1 && !Number.isNaN(now(at)) && passes(now(at), before(at))),
    );
    return { ...area, bytes, kept };
  });
  return { ...search, areas };
}

export function countMatches({ areas }: Search): number {
  return areas.reduce((sum, { kept }) => kept.reduce((count, flag) => count + flag, sum), 0);
}

export function listMatches(
  search: Search,
  skip: number,
  limit: number,
): { name: string; offset: number; value: number }[] {
  const matches = [];
  let seen = 0;
  for (const { name, offset, bytes, kept } of search.areas) {
    const valueAt = valuesIn(bytes, search);
    for (let at = kept.indexOf(1); at >= 0 && matches.length < limit; at = kept.indexOf(1, at + 1)) {
      if (seen++ >= skip) matches.push({ name, offset: offset + at, value: valueAt(at) });
    }
  }
  return matches;
}
