/** What every encoder needs to take operands apart and to turn values into bytes. */

import { CallError, didYouMean, quote } from "../../base/errors.ts";
import { dollars } from "../../base/hex.ts";
import type { Statement } from "./encoder.ts";
import { maskStrings } from "./strings.ts";

const CLOSERS = { "(": ")", "[": "]", "{": "}" };

const depthChange = (character: string) =>
  Number("([{".includes(character)) - Number(")]}".includes(character));

/** Splits at the commas that are outside all brackets and quotes. */
export function splitOperands(text: string): string[] {
  if (text.trim() === "") return [];
  const parts: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: character, index } of maskStrings(text).matchAll(/[,()[\]{}]/g)) {
    depth += depthChange(character);
    if (character !== "," || depth !== 0) continue;
    parts.push(text.slice(start, index).trim());
    start = index + 1;
  }
  return [...parts, text.slice(start).trim()];
}

/** Returns what a pair of brackets holds, if they enclose the whole text: those of `(1+2)*(3)` do not. */
export function inside(text: string, opener: keyof typeof CLOSERS): string | undefined {
  if (!text.startsWith(opener) || !text.endsWith(CLOSERS[opener])) return undefined;
  let depth = 0;
  for (const { 0: character, index } of maskStrings(text).matchAll(/[()[\]{}]/g)) {
    depth += depthChange(character);
    if (depth === 0) return index === text.length - 1 ? text.slice(1, -1).trim() : undefined;
  }
}

/** A value as errors give it. */
export const shown = (value: number): string => (value < 0 ? String(value) : dollars(value));

/** Returns the low bits of a value, and doubts it unless the others are all zeros or, as in `~$80`, all ones. */
export function fitted(statement: Statement, value: number, bits: number): number {
  const span = 2 ** bits;
  if (value < -span || value >= span) statement.doubt(`${shown(value)} does not fit in ${bits} bits.`);
  return ((value % span) + span) % span;
}

export function littleEndian(value: number, size: number): number[] {
  return Array.from({ length: size }, (_, at) => Math.floor(value / 256 ** at) & 0xff);
}

/** The bytes of a relative branch's distance. `advice` says what to write where it does not reach. */
export function branchBytes(statement: Statement, distance: number, size: number, advice: string): number[] {
  const reach = 2 ** (size * 8 - 1);
  const excess = Math.max(distance - (reach - 1), -reach - distance);
  if (excess > 0) {
    const bytes = excess === 1 ? "1 byte" : `${excess} bytes`;
    statement.doubt(`The target is ${bytes} too far ${distance < 0 ? "back" : "ahead"}. ${advice}`);
  }
  return littleEndian(distance, size);
}

export function unknownInstruction(mnemonic: string, known: Iterable<string>): CallError {
  return new CallError(`This CPU has no instruction ${quote(mnemonic)}.${didYouMean(mnemonic, [...known])}`);
}
