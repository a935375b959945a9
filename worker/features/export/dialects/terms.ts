/** Writes numbers, and names with a distance, as every one of the assemblers reads them. */

import { hex } from "../../../formats/instructions/reader.ts";
import type { Term } from "./dialect.ts";

/** Writes "+3" or "-$800", and nothing for 0. */
export function plus(distance: number, prefix: string): string {
  if (distance === 0) return "";
  const size = Math.abs(distance);
  return (distance < 0 ? "-" : "+") + (size < 10 ? size : hex(size, 1, prefix));
}

/** Writes a term so that it has exactly this value. The two differ where the code uses a mirror. */
export function exactly({ text, value: named, distance }: Term, value: number, prefix: string): string {
  return text + plus(distance, prefix) + plus(value - named - distance, prefix);
}

/** As `exactly`, where only the low `bits` will be kept. */
export function inLowBits(term: Term, value: number, bits: number, prefix: string): string {
  const whole = term.value + term.distance;
  return exactly(term, whole - (whole % 2 ** bits) + value, prefix);
}

/** Puts a sum in brackets, for an operator that binds more tightly. */
export const bracketed = (expression: string) => (/[+-]/.test(expression) ? `(${expression})` : expression);

/** Makes a test for words that are listed with spaces between, in any letter case. */
export function anyOf(words: string): (name: string) => boolean {
  const pattern = new RegExp(`^(${words.trim().split(/\s+/).join("|")})$`, "i");
  return (name) => pattern.test(name);
}

/** Writes the value of a Makefile's variable, a word on each line. */
export const makeList = (words: string[]) => words.map((word) => ` \\\n\t${word}`).join("");
