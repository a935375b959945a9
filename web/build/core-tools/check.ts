import { ENTRY_POINTS, FIRST_ENTRY_SLOT } from "../../../worker/cores/libretro/api.ts";
import { type Anchors, bytesOf, resolve, type Values } from "./anchors.ts";
import type { Listing } from "./listing.ts";

export interface Report {
  /** Every value that was found, as it is in this binary. */
  found: Values;
  /** The same anchors, with the bytes of this binary. */
  anchors: Anchors;
  /** A line for each value that differs, which writing `found` would put right. */
  changes: string[];
  /** A line for each thing that needs a person. */
  faults: string[];
}

/** The host calls the libretro API by slots that are the same in every core, so they have no anchors. */
function entryPointFaults({ table, functions, types }: Listing): string[] {
  return Object.entries(ENTRY_POINTS).flatMap(([name, arity], nth) => {
    const body = functions.find(({ index }) => index === table[FIRST_ENTRY_SLOT - nth]);
    return body && types[body.type]?.parameters === arity
      ? []
      : [`The entry point ${name} is not in its slot`];
  });
}

/** Only the ends of a range of functions are anchored, so what lies between them must be as many as before. */
function rangeFaults(values: Values, found: Values): string[] {
  const ranges = Object.keys(values).flatMap((name) => /^(.+)\.first$/.exec(name)?.[1] ?? []);
  return ranges.flatMap((range) => {
    const [before, now] = [values, found].map(
      (ends) => Number(ends[`${range}.last`]) - Number(ends[`${range}.first`]) + 1,
    );
    return now === before || Number.isNaN(now)
      ? []
      : [`${range} held ${before} functions, and now holds ${now}`];
  });
}

/** Derives every value of a core from a binary again, and compares it with the one that romtab has. */
export function checkValues(listing: Listing, values: Values, anchors: Anchors): Report {
  const report: Report = { found: {}, anchors: {}, changes: [], faults: entryPointFaults(listing) };
  for (const [name, value] of Object.entries(values)) {
    const anchor = anchors[name];
    if (anchor) report.anchors[name] = anchor;
    const found = anchor ? resolve(listing, name, anchor) : "has no anchor";
    if (!anchor || typeof found === "string") {
      report.faults.push(`${name} ${found}`);
      continue;
    }
    const bytes = bytesOf(listing.wasm, listing.functions, name, found);
    report.found[name] = found;
    report.anchors[name] = { ...anchor, bytes };
    if (found !== value) report.changes.push(`${name} has moved from ${value} to ${found}`);
    else if (bytes !== anchor.bytes) report.changes.push(`${name} is still ${value}, but has other bytes`);
  }
  for (const name of Object.keys(anchors))
    if (!(name in values)) report.changes.push(`${name} has an anchor and no value`);
  report.faults.push(...rangeFaults(values, report.found));
  return report;
}
