/** Keeps new text from running over the end of the text that it replaces. */

import { equalBytes } from "../../base/bytes.ts";
import { CallError, quote } from "../../base/errors.ts";
import type { TextTable } from "./text-table.ts";

const SHOWN_REST = 24;

/**
 * `old` starts where `text` is to go. The old text ends at the table's terminator, or at a byte that the table lacks. A
 * write that changes that byte is refused unless it `isAllowed`. Returns notes for the result.
 */
export function checkTextFits(
  table: TextTable,
  old: Uint8Array,
  text: Uint8Array,
  isAllowed: boolean,
): string[] {
  const covered = old.subarray(0, text.length);
  const isFiller = (bytes: Uint8Array) => bytes.every((byte) => byte === bytes[0]);
  if (isFiller(covered) && (covered.length > 1 || !table.entryAt(old, 0))) return [];
  for (let at = 0; at < covered.length; ) {
    const entry = table.entryAt(old, at);
    const end = at + (entry?.length ?? 1);
    const isKept = equalBytes(covered.subarray(at, end), text.subarray(at, Math.min(end, covered.length)));
    if ((entry && !entry.isEnd) || isKept) {
      at = end;
      continue;
    }
    if (at === 0) return ["What it replaced does not read as text."];
    const ending = table.decode(old.subarray(at, end));
    const overrun = `the old text's end (${ending}, after ${at} bytes) and ${Math.max(0, text.length - end)} bytes beyond`;
    // Padding that repeats the terminator is free space, if the new text ends in a terminator too.
    const isInPadding = isFiller(covered.subarray(at)) && text.at(-1) === old[at];
    if (isAllowed || isInPadding) return [`It replaced ${overrun}.`];
    throw new CallError(
      `Those ${text.length} bytes would overwrite ${overrun}. Shorten the text, or give "move": true to put it in free space and change its pointers. To overwrite them anyway, give "length": ${text.length}.`,
      400,
      { canMove: true },
    );
  }
  return notesOnRest(table, old.subarray(text.length, text.length + SHOWN_REST), text);
}

/** A shorter text that brings no terminator runs on into what is left of the old one. */
function notesOnRest(table: TextTable, after: Uint8Array, text: Uint8Array): string[] {
  const lengthOfText = (bytes: Uint8Array) => {
    let at = 0;
    for (let entry = table.entryAt(bytes, 0); entry && !entry.isEnd; entry = table.entryAt(bytes, at))
      at += entry.length;
    return at;
  };
  const rest = table.decode(after.subarray(0, lengthOfText(after)));
  if (rest.trim() === "" || lengthOfText(text) < text.length) return [];
  return [
    `The old text goes on after it, with ${quote(rest)}. To hide that, pad with spaces or add the terminator.`,
  ];
}
