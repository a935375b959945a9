/** Quoted text in assembly source. */

import { CallError, quote } from "../../base/errors.ts";

/** A string that is never closed runs to the end. The apostrophe of the Z80's `af'` opens none. */
export const STRING = /"(?:\\.|[^"\\])*"?|(?<!\w)'(?:\\.|[^'\\])*'?/g;

const ESCAPES: Record<string, number> = { n: 10, r: 13, t: 9, b: 8, f: 12, "\\": 92, '"': 34, "'": 39 };

/** Overwrites each string with quotes, so that a search finds only what is outside them, at the same index. */
export function maskStrings(text: string): string {
  return text.replace(STRING, (string) => '"'.repeat(string.length));
}

function codeOf(piece: string): number {
  if (/^\\x../.test(piece)) return Number.parseInt(piece.slice(2), 16);
  if (/^\\[0-7]/.test(piece)) return Number.parseInt(piece.slice(1), 8);
  const code = piece.startsWith("\\") ? ESCAPES[piece.slice(1)] : piece.codePointAt(0);
  if (code === undefined) throw new CallError(`${piece} is not an escape. For a backslash, write \\\\.`);
  if (code > 0x7f)
    throw new CallError(`${quote(piece)} is not ASCII. Write the game's code for it, as in \\x80.`);
  return code;
}

/** Returns the codes of the characters, if the whole text is one string. */
export function stringBytes(text: string): number[] | undefined {
  if (!/^(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')$/.test(text)) return undefined;
  const pieces = text.slice(1, -1).match(/\\x[\da-fA-F]{2}|\\[0-3][0-7]{2}|\\[0-7]{1,2}|\\.|./gsu) ?? [];
  return pieces.map(codeOf);
}
