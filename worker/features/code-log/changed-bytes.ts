/** Keeps what a log says of one ROM from being said of other bytes. */

import { sha1Hex } from "../../base/hash.ts";
import { differences } from "../../engine/journal/differences.ts";
import type { EditedLog } from "../../engine/storage/records.ts";
import { CODE_FLAGS, type CodeLog, emptyLog, LOG_PAGE, Logged } from "../../formats/code-log/code-log.ts";
import { LONGEST_INSTRUCTION } from "../../formats/instructions/instruction.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";

/** New code or data has the old value in a few of its bytes by chance. */
const CHANCE_MATCH = 8;

export function changedBytes(before: Uint8Array, after: Uint8Array): Extent[] {
  return differences(before, after, CHANCE_MATCH);
}

export function describeEdits(rom: Uint8Array, extents: Extent[]): EditedLog["edits"] {
  return extents.map(({ offset, length }) => ({
    offset,
    length,
    sha1: sha1Hex(rom.subarray(offset, offset + length)),
  }));
}

export function hasEdits(rom: Uint8Array, edits: EditedLog["edits"]): boolean {
  return edits.every(({ offset, length, sha1 }) => sha1Hex(rom.subarray(offset, offset + length)) === sha1);
}

export function hasAny({ flags }: CodeLog, { offset, length }: Extent, bits: number): boolean {
  return flags.subarray(offset, offset + length).some((flag) => flag & bits);
}

/** Moves all that a log says of code into a new one. */
export function takeCode(log: Required<CodeLog>): Required<CodeLog> {
  const { flags } = log;
  const code = { ...log, flags: new Uint8Array(flags.length) };
  for (let at = 0; at < flags.length; at++) {
    if (flags[at] === 0) continue;
    code.flags[at] = (flags[at] as number) & CODE_FLAGS;
    (flags[at] as number) &= ~CODE_FLAGS;
  }
  Object.assign(log, emptyLog(0), { flags });
  return code;
}

/** Forgets each instruction that has a byte in `extent`, and where it went. */
function forgetCode({ flags, arrivals }: CodeLog, { offset, length }: Extent): void {
  const isOperand = (at: number) => ((flags[at] ?? 0) & (Logged.CODE | Logged.OPCODE)) === Logged.CODE;
  let [start, end] = [offset, Math.min(offset + length, flags.length)];
  const last = end + LONGEST_INSTRUCTION;
  while (start > offset - LONGEST_INSTRUCTION && isOperand(start)) start--;
  while (end < last && isOperand(end)) end++;
  for (let at = Math.max(0, start); at < end; at++) {
    if ((flags[at] as number) & Logged.OPCODE) arrivals.delete(at);
    (flags[at] as number) &= ~CODE_FLAGS;
  }
}

/**
 * Makes the log of `from` into one of `to`, and uses it up. A changed byte that was read is still read. Where the
 * file's size has changed too, a long change is likely to be a part that has moved, and nothing is known of it.
 */
export function fitLog(log: Required<CodeLog>, from: Uint8Array, to: Uint8Array): Required<CodeLog> {
  const isResized = from.length !== to.length;
  const flags = isResized ? new Uint8Array(to.length) : log.flags;
  if (isResized) flags.set(log.flags.subarray(0, to.length));
  const fitted = { ...log, flags, copies: log.copies.filter(({ offset }) => offset < to.length) };
  for (const extent of changedBytes(from, to)) {
    forgetCode(fitted, extent);
    if (isResized && extent.length >= LOG_PAGE) flags.fill(0, extent.offset, extent.offset + extent.length);
  }
  for (const [source, all] of fitted.arrivals) {
    for (const offset of all) if (offset >= to.length) all.delete(offset);
    if (source >= to.length || all.size === 0) fitted.arrivals.delete(source);
  }
  return fitted;
}
