/** Gathers reads of the ROM into ranges that are each likely to be one table, picture or level. */

import type { Decoded } from "../../formats/instructions/instruction.ts";
import type { RomRead } from "./rom-reads.ts";

/** A reader skips this much between the fields or the entries of one table. */
const WIDEST_GAP = 16;
/** Instructions this close together count as one routine. */
const ROUTINE_BYTES = 256;

export interface Reader {
  by: Decoded | undefined;
  via: string | undefined;
}

export interface DataRange {
  start: number;
  end: number;
  /** The frame of the first read. */
  frame: number;
  /** How many bytes each reader covered. */
  readers: Map<Reader, number>;
}

type Run = Omit<DataRange, "readers">;

function areRelated(a: Reader, b: Reader): boolean {
  if (a.via !== b.via) return false;
  return a.by && b.by ? Math.abs(a.by.pc - b.by.pc) <= ROUTINE_BYTES : a.by === b.by;
}

function absorb(range: Run, more: Run): void {
  range.end = Math.max(range.end, more.end);
  range.frame = Math.min(range.frame, more.frame);
}

export class DataRanges {
  readonly #readers = new Map<Decoded | undefined, (Reader & { runs: Run[] })[]>();

  constructor(private readonly bankOf: (offset: number) => number | undefined) {}

  add({ offset, length, by }: RomRead, via: string | undefined, frame: number): void {
    const known = this.#readers.get(by) ?? [];
    let reader = known.find((one) => one.via === via);
    if (!reader) {
      reader = { by, via, runs: [] };
      this.#readers.set(by, [...known, reader]);
    }
    const last = reader.runs.at(-1);
    if (last?.end === offset) last.end += length;
    else reader.runs.push({ start: offset, end: offset + length, frame });
  }

  /** Joins what overlaps, and the neighbours that one routine read. The result is in the order of the file. */
  list(): DataRange[] {
    const pieces = [...this.#readers.values()]
      .flat()
      .flatMap((reader) => this.#rangesOf(reader, reader.runs));
    const ranges: DataRange[] = [];
    for (const { reader, ...piece } of pieces.sort((a, b) => a.start - b.start)) {
      const last = ranges.at(-1);
      const isJoined =
        last &&
        (piece.start < last.end ||
          (this.#isNear(last, piece) && [...last.readers.keys()].some((other) => areRelated(other, reader))));
      const range = isJoined ? last : { ...piece, readers: new Map<Reader, number>() };
      if (!isJoined) ranges.push(range);
      absorb(range, piece);
      range.readers.set(reader, (range.readers.get(reader) ?? 0) + piece.end - piece.start);
    }
    return ranges;
  }

  #rangesOf(reader: Reader, runs: Run[]): (Run & { reader: Reader })[] {
    const joined: (Run & { reader: Reader })[] = [];
    for (const run of runs.toSorted((a, b) => a.start - b.start)) {
      const last = joined.at(-1);
      if (last && this.#isNear(last, run)) absorb(last, run);
      else joined.push({ ...run, reader });
    }
    return joined;
  }

  #isNear({ end }: Run, { start }: Run): boolean {
    return start <= end || (start - end <= WIDEST_GAP && this.bankOf(start) === this.bankOf(end - 1));
  }
}
