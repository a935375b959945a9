/** Works out where an old string ends and how the game knows that, and builds the same thing around new text. */

import { concatBytes } from "@noble/hashes/utils.js";
import type { TextTable } from "../patching/text-table.ts";

/** A header, or what lies between two strings of a list, has at most this many bytes. */
const MOST_CONTROL_BYTES = 4;
export const MOST_CARRIED = 0x800;
export const SHORTEST_TEXT = 3;
const HIGH_BIT = 0x80;

export interface OldString {
  rom: Uint8Array;
  table: TextTable;
  /** Where its pointers point, which may be at a header or an earlier line. */
  start: number;
  /** Where the text to replace starts. */
  offset: number;
  /** The first byte after `offset` that the game did not read, if play has shown the string. */
  readEnd: number | undefined;
}

export interface Shape {
  textEnd: number;
  /** The offset of the byte that holds the text's length. */
  countAt?: number;
  /** Set where the last character has its top bit set. */
  marksLast?: true;
}

export function endOfText({ rom, table }: Pick<OldString, "rom" | "table">, from: number): number {
  let at = from;
  for (
    let entry = table.entryAt(rom, at);
    entry && !entry.isEnd && at < from + MOST_CARRIED;
    entry = table.entryAt(rom, at)
  )
    at += entry.length;
  return at;
}

export function isTerminator({ rom, table }: OldString, at: number): boolean {
  const entry = table.entryAt(rom, at);
  return entry ? entry.isEnd : rom[at] === 0 || rom[at] === 0xff;
}

const isWordy = ({ table }: OldString, byte: number) => /^[\w .!?]$/.test(table.decode(Uint8Array.of(byte)));

function counted({ rom, start, offset }: OldString, textEnd: number): Shape[] {
  const header = Array.from(
    { length: Math.min(MOST_CONTROL_BYTES, offset - start) },
    (_, at) => offset - 1 - at,
  );
  return header.filter((at) => rom[at] === textEnd - offset).map((countAt) => ({ textEnd, countAt }));
}

/** What follows a counted string, such as the zero that ends a list of them, may look like more of its text. */
function countedShort(old: OldString, textEnd: number): Shape[] {
  return Array.from({ length: MOST_CONTROL_BYTES }, (_, at) => textEnd - 1 - at)
    .filter((end) => end - old.offset >= SHORTEST_TEXT)
    .flatMap((end) => counted(old, end));
}

/** Whether the text is followed by a terminator, at once or after more lines. */
function isTerminated(old: OldString, textEnd: number): boolean {
  let at = textEnd;
  while (!isTerminator(old, at)) {
    const next = [1, 2].map((controls) => endOfText(old, at + controls)).find((end) => end > at + 2);
    if (next === undefined || next > textEnd + MOST_CARRIED) return false;
    at = next;
  }
  return true;
}

/** Lists the shapes that the string may have, the likeliest first. Without play, it gives one only if that is plain. */
export function shapesOf(old: OldString): Shape[] {
  const { rom, start, offset, readEnd } = old;
  const textEnd = endOfText(old, offset);
  const ending = rom[textEnd] ?? 0;
  const pascal = start === offset - 1 ? counted(old, textEnd) : [];
  if (readEnd === undefined) {
    const isLinesOnly = rom
      .subarray(start, offset)
      .every((byte, at) => byte === 0x0a || old.table.entryAt(rom, start + at)?.isEnd === false);
    return pascal.length > 0 ? pascal : isLinesOnly && isTerminated(old, textEnd) ? [{ textEnd }] : [];
  }
  if (readEnd <= textEnd) {
    const hasPrintableEnd =
      readEnd - 1 > offset && !/^[\w ]$/.test(old.table.decode(rom.subarray(readEnd - 1, readEnd)));
    return [
      ...counted(old, readEnd),
      ...(hasPrintableEnd ? [{ textEnd: readEnd - 1 }] : []),
      { textEnd: readEnd },
      ...countedShort(old, readEnd),
    ];
  }
  const marksLast = ending > HIGH_BIT && readEnd === textEnd + 1 && isWordy(old, ending - HIGH_BIT);
  return [
    ...pascal,
    ...(marksLast ? [{ textEnd: textEnd + 1, marksLast }] : []),
    { textEnd },
    ...counted(old, textEnd),
    ...countedShort(old, textEnd),
  ];
}

/**
 * Finds the end of what must move with the string. The game may reach the strings after it by reading on, so they come
 * too, up to one that has a pointer of its own.
 */
export function endOfBlock(
  old: OldString,
  { textEnd }: Shape,
  isPointedAt: (offset: number) => boolean,
): number {
  let at = textEnd;
  for (;;) {
    let controls = 0;
    while (
      controls < MOST_CONTROL_BYTES &&
      !isPointedAt(at + controls) &&
      endOfText(old, at + controls) === at + controls
    )
      controls++;
    const next = endOfText(old, at + controls);
    const goesOn =
      !isPointedAt(at + controls) && next - at - controls >= SHORTEST_TEXT && next < textEnd + MOST_CARRIED;
    if (goesOn) at = next;
    else return Math.min(old.rom.length, Math.max(at + Math.max(1, controls), old.readEnd ?? 0));
  }
}

/** Returns the block with the new text, and how long that text is. It is undefined if a byte cannot hold its length. */
export function withText(old: OldString, shape: Shape, end: number, given: Uint8Array) {
  const { rom, start, offset } = old;
  const { textEnd, countAt, marksLast } = shape;
  const hasOwnEnd =
    countAt === undefined &&
    given.length > 1 &&
    given.at(-1) === rom[textEnd] &&
    !marksLast &&
    (isTerminator(old, textEnd) || old.readEnd === textEnd + 1);
  const text = hasOwnEnd ? given.subarray(0, -1) : given;
  if (countAt !== undefined && text.length > 0xff) return undefined;
  const bytes = concatBytes(rom.subarray(start, offset), text, rom.subarray(textEnd, end));
  const last = offset - start + text.length - 1;
  if (countAt !== undefined) bytes[countAt - start] = text.length;
  if (marksLast) bytes[last] = (bytes[last] as number) | HIGH_BIT;
  return { bytes, textLength: text.length };
}
