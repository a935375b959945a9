/** A code/data log: what play has shown each byte of a ROM file to be. Offsets count the file's header. */

import type { Mode } from "../instructions/instruction.ts";

/** The bits of a byte's flags. They are stored, so their values never change. */
export const Logged = {
  /** An instruction that ran starts here. */
  OPCODE: 0x01,
  /** The byte is part of an instruction that ran, and may be its first. An imported log can have this without `OPCODE`. */
  CODE: 0x02,
  /** The CPU, DMA or a sound chip read it as data. */
  DATA: 0x04,
  /** A video chip fetched it, as the NES's does from CHR ROM. */
  DRAWN: 0x08,
  /** A call or an interrupt arrived here. */
  ROUTINE: 0x10,
  /** A jump or a branch arrived here. */
  JUMPED_TO: 0x20,
  /** The instruction ran as Thumb on the ARM, or with an accumulator of 8 bits on the 65816. */
  THUMB_OR_SHORT_A: 0x40,
  SHORT_INDEX: 0x80,
} as const;

/** The mode in which an instruction ran, on the ARM or else on the 65816. */
export function loggedMode(flags: number, isArm: boolean): Mode {
  const first = (flags & Logged.THUMB_OR_SHORT_A) !== 0;
  return isArm ? { thumb: first } : { shortA: first, shortIndex: (flags & Logged.SHORT_INDEX) !== 0 };
}

/** The size of the stretches of the file for which the log keeps the CPU's address. No mapper's window is smaller. */
export const LOG_PAGE = 0x400;

/** Code that ran from a copy in RAM. `address` is where its first byte was. */
export interface CopiedCode {
  offset: number;
  length: number;
  address: number;
}

export interface CodeLog {
  /** One byte for each byte of the file. */
  flags: Uint8Array;
  /** For each page in which code ran in place, what to add to an offset to get its address. `addressRunAt` reads it. */
  shifts: Map<number, number>;
  /** Where the jumps and calls that ran went, from offset to offsets, if the instruction's own bytes do not say. */
  arrivals: Map<number, Set<number>>;
  /** These are in the order of their offsets. */
  copies?: CopiedCode[];
}

/** The bits that describe code. */
export const CODE_FLAGS = 0xff & ~(Logged.DATA | Logged.DRAWN);

export function emptyLog(size: number): Required<CodeLog> {
  return { flags: new Uint8Array(size), shifts: new Map(), arrivals: new Map(), copies: [] };
}

/** Pages are aligned in the CPU's addresses, so a header in the file does not make one straddle two banks. */
const pageOf = (offset: number, address: number) => Math.floor((offset - (address % LOG_PAGE)) / LOG_PAGE);

/** Of several addresses at which a page ran, the first is kept. */
export function noteAddress({ shifts }: CodeLog, offset: number, address: number): void {
  if (!shifts.has(pageOf(offset, address))) shifts.set(pageOf(offset, address), address - offset);
}

export function noteArrival({ arrivals }: Pick<CodeLog, "arrivals">, from: number, to: number): void {
  arrivals.set(from, (arrivals.get(from) ?? new Set<number>()).add(to));
}

/** The address that a byte had when it, or other code in its page, ran. */
export function addressRunAt({ shifts, copies = [] }: CodeLog, offset: number): number | undefined {
  let [low, high] = [0, copies.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((copies[middle] as CopiedCode).offset <= offset) low = middle + 1;
    else high = middle;
  }
  const copy = copies[low - 1];
  if (copy && offset < copy.offset + copy.length) return copy.address + offset - copy.offset;
  const own = Math.floor(offset / LOG_PAGE);
  for (const page of [own, own - 1]) {
    const address = offset + (shifts.get(page) ?? Number.NaN);
    if (address >= 0 && pageOf(offset, address) === page) return address;
  }
  return undefined;
}

/** Sorts copies and joins those that touch. Of code that ran at several addresses, one is kept. */
export function joinCopies(copies: CopiedCode[]): CopiedCode[] {
  const joined: CopiedCode[] = [];
  for (const copy of copies.toSorted((a, b) => a.offset - b.offset)) {
    const last = joined.at(-1);
    const overlap = last ? last.offset + last.length - copy.offset : -1;
    if (!last || overlap < 0) joined.push({ ...copy });
    else if (last.address - last.offset === copy.address - copy.offset)
      last.length += Math.max(0, copy.length - overlap);
    else if (overlap < copy.length)
      joined.push({
        offset: copy.offset + overlap,
        length: copy.length - overlap,
        address: copy.address + overlap,
      });
  }
  return joined;
}
