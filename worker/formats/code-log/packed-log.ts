/** A code/data log as it is stored, which leaves out the stretches of the file of which nothing is known. */

import { type CodeLog, type CopiedCode, emptyLog, joinCopies, noteArrival } from "./code-log.ts";

const BLOCK = 0x1000;

export interface PackedLog {
  /** Each has the flags from an offset that is a multiple of 4 KB. */
  blocks: [offset: number, flags: Uint8Array][];
  shifts: [page: number, shift: number][];
  arrivals: [from: number, to: number[]][];
  copies: CopiedCode[];
}

export const NOTHING_LOGGED: PackedLog = { blocks: [], shifts: [], arrivals: [], copies: [] };

function isBlank(flags: Uint8Array): boolean {
  for (let at = 0; at < flags.length; at++) if (flags[at] !== 0) return false;
  return true;
}

function packPlaces({ shifts, arrivals, copies = [] }: Omit<CodeLog, "flags">): Omit<PackedLog, "blocks"> {
  return { shifts: [...shifts], arrivals: Array.from(arrivals, ([from, to]) => [from, [...to]]), copies };
}

export function packLog(log: CodeLog): PackedLog {
  const blocks: PackedLog["blocks"] = [];
  for (let offset = 0; offset < log.flags.length; offset += BLOCK)
    if (!isBlank(log.flags.subarray(offset, offset + BLOCK)))
      blocks.push([offset, log.flags.slice(offset, offset + BLOCK)]);
  return { blocks, ...packPlaces(log) };
}

/** Returns whether that set any bit. */
function addFlags(into: Uint8Array, flags: Uint8Array): boolean {
  let added = 0;
  for (let at = Math.min(into.length, flags.length) - 1; at >= 0; at--) {
    added |= (flags[at] as number) & ~(into[at] as number);
    (into[at] as number) |= flags[at] as number;
  }
  return added !== 0;
}

/** Adds to a log all that another knows. */
export function unpackInto(log: Required<CodeLog>, { blocks, shifts, arrivals, copies }: PackedLog): void {
  for (const [offset, flags] of blocks) addFlags(log.flags.subarray(offset), flags);
  for (const [page, shift] of shifts) if (!log.shifts.has(page)) log.shifts.set(page, shift);
  for (const [from, all] of arrivals) for (const to of all) noteArrival(log, from, to);
  log.copies = joinCopies([...log.copies, ...copies]);
}

const countPlaces = ({ shifts, arrivals, copies }: Omit<PackedLog, "blocks">) =>
  arrivals.reduce((sum, [, to]) => sum + to.length, shifts.length) +
  copies.reduce((sum, { length }) => sum + length, 0);

/** Returns all that two logs know. That is `known` itself if `more` adds nothing. */
export function mergeLogs(known: PackedLog, more: PackedLog): PackedLog {
  const blocks = new Map(known.blocks);
  let hasNewFlags = false;
  for (const [offset, flags] of more.blocks) {
    const merged = blocks.get(offset)?.slice() ?? new Uint8Array(flags.length);
    if (!addFlags(merged, flags)) continue;
    blocks.set(offset, merged);
    hasNewFlags = true;
  }
  const both = emptyLog(0);
  for (const log of [known, more]) unpackInto(both, log);
  const places = packPlaces(both);
  return hasNewFlags || countPlaces(places) > countPlaces(known) ? { blocks: [...blocks], ...places } : known;
}
