/** Tells text and padding from other data. */

import type { Extent } from "../../platforms/contract/rom-layout.ts";

export interface Run extends Extent {
  kind: "text" | "fill" | "bytes";
}

/** Pictures have runs of one byte too, so a run in the middle of a block must be longer than one at its edge. */
const SHORTEST_FILL = { atEdge: 16, inside: 256 };
const SHORTEST_TEXT = { apart: 4, inside: 8 };
const TEXT_ENDS = [0x00, 0x0a, 0x0d, 0xff];

/** The assemblers disagree on how to escape a quotation mark and a backslash. */
export const isPlainCharacter = (byte: number) =>
  byte >= 0x20 && byte < 0x7f && byte !== 0x22 && byte !== 0x5c;

const ascii = new TextDecoder();

const isWord = (token: string) =>
  /^[(']?([A-Z]?[a-z]+|[A-Z]+)([-'][a-zA-Z]+)*[-.,:;!?)']*$/.test(token) &&
  /[aeiouy]/i.test(token) &&
  !/([a-z])\1\1|[b-df-hj-np-tv-xz]{5}/i.test(token);

/** Tiles, tables and sound often happen to be printable, so text must have words. One alone must stand apart. */
function readsAsText(bytes: Uint8Array, standsApart: boolean): boolean {
  const tokens = ascii.decode(bytes).split(/[ |]+/);
  const words = tokens.filter(isWord);
  const letters = words.join("");
  const hasEnough = standsApart || words.length > 1;
  return (
    hasEnough && new Set(letters).size >= SHORTEST_TEXT.apart && letters.length >= tokens.join("").length / 2
  );
}

/** Divides the data from `start` to `end`, in which there is no label. */
export function runsOf(rom: Uint8Array, start: number, end: number): Run[] {
  const runs: Run[] = [];
  let done = start;
  const add = (kind: Run["kind"], offset: number, after: number) => {
    if (offset > done) runs.push({ kind: "bytes", offset: done, length: offset - done });
    if (after > offset) runs.push({ kind, offset, length: after - offset });
    done = after;
  };
  let printableUntil = start;
  for (let at = start; at < end; ) {
    let next = at + 1;
    while (next < end && rom[next] === rom[at]) next++;
    if (next - at >= SHORTEST_FILL[at === start || next === end ? "atEdge" : "inside"]) add("fill", at, next);
    else if (at >= printableUntil) {
      printableUntil = at;
      while (printableUntil < end && isPlainCharacter(rom[printableUntil] as number)) printableUntil++;
      const hasEnd = printableUntil < end && TEXT_ENDS.includes(rom[printableUntil] as number);
      const standsApart = at === done && (hasEnd || printableUntil === end);
      const isLong = printableUntil - at >= SHORTEST_TEXT[standsApart ? "apart" : "inside"];
      if (isLong && readsAsText(rom.subarray(at, printableUntil), standsApart)) {
        next = printableUntil + (hasEnd ? 1 : 0);
        add("text", at, next);
      }
    }
    at = next;
  }
  add("bytes", end, end);
  return runs;
}
