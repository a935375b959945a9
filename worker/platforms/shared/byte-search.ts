import { holds } from "../../base/bytes.ts";

/** Counts the occurrences of a byte sequence or an ASCII string in a ROM. */
export function countOf(rom: Uint8Array, pattern: number[] | string): number {
  const first = typeof pattern === "string" ? pattern.charCodeAt(0) : (pattern[0] as number);
  let count = 0;
  for (let at = rom.indexOf(first); at >= 0; at = rom.indexOf(first, at + 1))
    if (holds(rom, at, pattern)) count++;
  return count;
}
