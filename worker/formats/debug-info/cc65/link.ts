import type { Fields, Records } from "./records.ts";
import type { Placed } from "./routine.ts";

/** A debug file's records, together with the program that they describe. Offsets count from a segment's start. */
export interface Link {
  records: Records;
  /** Returns undefined for a segment that the CPU never sees. */
  place(segment: string | undefined, offset: number): Placed | undefined;
  /** Returns no bytes if they are not in the loaded file. */
  bytes(segment: string | undefined, offset: number, length: number): Uint8Array;
}

export function placeOfSpan(link: Link, span: Fields): Placed | undefined {
  return link.place(span.seg, Number(span.start));
}
