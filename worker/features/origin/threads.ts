/** A thread says how the value in one cell leads to some of the bytes that were asked about. */

import type { Cell } from "../../platforms/contract/data-paths.ts";
import type { Stream } from "./streams.ts";
import type { Site } from "./tape.ts";

/** The value arrives unchanged, helps to make the byte, or chose which byte of a table or a stream was read. */
export const Role = { COPY: 0, COMPUTED: 1, INDEX: 2, INDEX_OF_INDEX: 3 } as const;

/** A read of the ROM or a store. `next` is nearer to the asked byte. */
export interface Hop {
  site: Site;
  frame: number;
  to: Cell | undefined;
  next: Hop | undefined;
}

/** The numbers of some asked bytes, as a tree, so that joining two sets costs nothing. */
type Asked = number | [Asked, Asked];

export interface Thread {
  /** Which of the ranges that were asked about it leads to. */
  part: number;
  role: number;
  /** The bits of the cell that matter. */
  bits: number;
  asked: Asked;
  /** These are the lowest and the highest of `asked`. */
  first: number;
  last: number;
  hops: Hop | undefined;
  /** Whether it has only been moved, and has passed through no arithmetic. */
  isExact: boolean;
  /** The instruction that had the value as its operand. */
  constant: Site | undefined;
  /** The first instruction that read it from a program in RAM. */
  reader: Site | undefined;
  /** The stream whose pointer this is. */
  stream: Stream | undefined;
  /** Where the data starts that the BIOS unpacked it from. */
  packedAt: Cell | undefined;
  /** These count the frames in which it was worked on, and those in which it moved or sat in a register. */
  updates: number;
  updatedIn: number;
  busy: number;
  busyIn: number;
}

export type Source = "file" | "firmware" | "port" | "implied" | "unexplained" | "interrupt" | "powerOn";

export type Ending =
  | { kind: Source; what?: undefined }
  | { kind: "outside"; what: string }
  | { kind: "limit"; what: "changing" | "moving" | "maxFrames" | "interrupted" };

export type End = Ending & {
  cell: Cell;
  thread: Thread;
  frame: number;
  site?: Site | undefined;
  stream?: Stream | undefined;
};

const MOST_HOPS = 12;

export function threadTo(part: number, byte: number): Thread {
  return {
    part,
    role: Role.COPY,
    bits: 0xff,
    asked: byte,
    first: byte,
    last: byte,
    hops: undefined,
    isExact: true,
    constant: undefined,
    reader: undefined,
    stream: undefined,
    packedAt: undefined,
    updates: 0,
    updatedIn: -1,
    busy: 0,
    busyIn: -1,
  };
}

export function canJoin(a: Thread, b: Thread): boolean {
  return a.part === b.part && a.role === b.role && !a.constant === !b.constant;
}

export function joined(a: Thread, b: Thread): Thread {
  return {
    ...a,
    bits: a.bits | b.bits,
    asked: a.asked === b.asked ? a.asked : [a.asked, b.asked],
    first: Math.min(a.first, b.first),
    last: Math.max(a.last, b.last),
    isExact: a.isExact && b.isExact,
    stream: a.stream ?? b.stream,
    updates: Math.max(a.updates, b.updates),
    busy: Math.min(a.busy, b.busy),
  };
}

/** An instruction that is passed again, as in a loop, is listed once. A long way keeps its two ends. */
export function withHop(thread: Thread, site: Site, frame: number, to: Cell | undefined): Thread {
  // Of several changes to one byte in a row, the first says most.
  const last = thread.hops;
  if (last?.next && to !== undefined && last.to === to && last.frame === frame)
    return withHop({ ...thread, hops: last.next }, site, frame, to);
  let count = 0;
  for (let hop = thread.hops; hop; hop = hop.next, count++)
    if (hop.site.code?.pc === site.code?.pc && hop.site.by === site.by) return thread;
  return { ...thread, hops: { site, frame, to, next: count < MOST_HOPS ? thread.hops : thread.hops?.next } };
}

/** Lists the asked bytes that some threads lead to, in order. */
export function askedBy(ends: { thread: Thread }[]): number[] {
  const [bytes, seen, left] = [[] as number[], new Set<Asked>(), ends.map(({ thread }) => thread.asked)];
  for (let next = left.pop(); next !== undefined; next = left.pop()) {
    if (seen.has(next)) continue;
    seen.add(next);
    if (typeof next === "number") bytes.push(next);
    else left.push(...next);
  }
  return bytes.sort((a, b) => a - b);
}
