/** Tells text and padding from other data. */

import type { Extent } from "../../platforms/contract/rom-layout.ts";

export interface Run extends Extent {
  kind: "text" | "fill" | "bytes";
}

/** Pictures have runs of one byte too, so a run in the middle of a block must be longer than one at its edge. */
const SHORTEST_FILL = { atEdge: 16, inside: 256 };
const SHORTEST_TEXT = { atLabel: 4, inside: 8 };

/** The assemblers disagree on how to escape a quotation mark and a backslash. */
export const isPlainCharacter = (byte: number) =>
  byte >= 0x20 && byte < 0x7f && byte !== 0x22 && byte !== 0x5c;

const ascii = new TextDecoder();

/** Whether most of some printable characters are words. Tiles and tables often happen to be printable. */
function readsAsText(bytes: Uint8Array, isWhole: boolean): boolean {
  const text = ascii.decode(bytes);
  const words = (text.match(/(?<![a-zA-Z])([A-Z]?[a-z]+|[A-Z]+)(?![a-zA-Z])/g) ?? []).filter(
    (word) => word.length > 1 && /[aeiouy]/i.test(word) && !/(.)\1\1|[^aeiouy]{5}/i.test(word),
  );
  const letters = words.join("");
  const hasEnough = isWhole || words.length > 1 || letters.length >= SHORTEST_TEXT.inside;
  return (
    hasEnough &&
    new Set(letters).size >= (isWhole ? 3 : 5) &&
    letters.length >= 0.55 * text.replaceAll(" ", "").length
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
      const hasEnd = printableUntil < end && rom[printableUntil] === 0;
      const isWhole = at === done && (hasEnd || printableUntil === end);
      const isLong = printableUntil - at >= SHORTEST_TEXT[isWhole ? "atLabel" : "inside"];
      if (isLong && readsAsText(rom.subarray(at, printableUntil), isWhole)) {
        next = printableUntil + (hasEnd ? 1 : 0);
        add("text", at, next);
      }
    }
    at = next;
  }
  add("bytes", end, end);
  return runs;
}
