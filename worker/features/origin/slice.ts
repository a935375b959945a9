/**
 * Walks tapes backwards. It keeps the cells whose present values matter, each with the threads that lead from it to the
 * bytes that were asked about. A move into such a cell hands its threads on to the move's sources.
 */

import { type Cell, IMPLIED, NONE } from "../../platforms/contract/data-paths.ts";
import { ADDRESS, FILE, FIRMWARE, FIRST_MEMORY, PUSHED, UNEXPLAINED } from "./cells.ts";
import { bitsThrough, KEEPS, TAP_BITS } from "./cpus/taps.ts";
import { Streams } from "./streams.ts";
import { KIND_BITS, MOVE_WORDS, Move, type Site, type Tape } from "./tape.ts";
import {
  canJoin,
  type End,
  type Ending,
  joined,
  Role,
  type Source,
  type Thread,
  withHop,
} from "./threads.ts";

/** A value is given up after it has been worked on in this many frames, or has been on the move in this many. */
const MOST_UPDATES = 16;
const MOST_BUSY_FRAMES = 90;
const MOST_INDEX_FRAMES = 8;
const FILTER_MASK = 0xffff;
const SOURCES = new Map<Cell, Source>([
  [IMPLIED, "implied"],
  [UNEXPLAINED, "unexplained"],
  [PUSHED, "interrupt"],
]);

export class Slice {
  readonly ends: End[] = [];
  readonly #wanted = new Map<Cell, Thread[]>();
  /** Counts the wanted cells by their low bits, which is quicker to ask than the map. */
  readonly #filter = new Int32Array(FILTER_MASK + 1);
  readonly #streams = new Streams();
  #frame = 0;

  get cells(): Cell[] {
    return [...this.#wanted.keys()];
  }

  /** Starts a thread at a byte that was asked about, which may be one of the ROM itself. */
  ask(cell: Cell, thread: Thread, frame: number): void {
    this.#frame = frame;
    this.#reach(cell === NONE ? UNEXPLAINED : cell, thread, undefined);
  }

  #want(cell: Cell, thread: Thread): void {
    const threads = this.#wanted.get(cell);
    const at = threads?.findIndex((other) => canJoin(other, thread)) ?? -1;
    const other = threads?.[at];
    this.#streams.hold(thread.stream);
    if (!threads) {
      this.#wanted.set(cell, [thread]);
      (this.#filter[cell & FILTER_MASK] as number)++;
    } else if (other) {
      threads[at] = joined(other, thread);
      this.#streams.release(other.stream ? thread.stream : undefined, false);
    } else threads.push(thread);
  }

  /** Ends the threads that pass a test, in these cells or else in all. */
  end(ending: Ending, frame: number, cells = this.cells, test = (_: Thread, __: Cell) => true): void {
    for (const cell of cells) {
      const threads = this.#wanted.get(cell);
      if (!threads?.some((thread) => test(thread, cell))) continue;
      for (const thread of this.#take(cell)) {
        const isEnded = test(thread, cell);
        if (isEnded) this.ends.push({ ...ending, cell, thread, frame });
        else this.#want(cell, thread);
        this.#streams.release(thread.stream, ending.kind !== "limit");
      }
    }
  }

  /** Walks the moves from `end` back to `start`, which are all in one frame. */
  walk(tape: Tape, start: number, end: number, frame: number): void {
    const { words, sites } = tape;
    const [filter, streams] = [this.#filter, this.#streams];
    this.#frame = frame;
    for (let at = end - MOVE_WORDS; at >= start; at -= MOVE_WORDS) {
      const to = words[at] as Cell;
      const about = words[at + 3] as number;
      const kind = about & ((1 << KIND_BITS) - 1);
      if (kind === Move.READ) streams.see(words[at + 1] as Cell, frame);
      if (filter[to & FILTER_MASK] === 0 || !this.#wanted.has(to)) continue;
      const [first, second] = [words[at + 1] as Cell, words[at + 2] as Cell];
      const site = sites[about >>> KIND_BITS] as Site;
      for (const thread of this.#take(to)) {
        this.#follow(thread, kind, site, to, first, second, words[at + 4] as number);
        streams.release(thread.stream, true);
      }
    }
  }

  /** Gives up what has been followed for too long. Call this after each frame that was walked. */
  leaveFrame(frame: number): void {
    for (const [cell, threads] of this.#wanted)
      if (cell < FIRST_MEMORY)
        this.#wanted.set(
          cell,
          threads.map((thread) => this.#busy(thread)),
        );
    this.end({ kind: "limit", what: "changing" }, frame, this.cells, ({ role, updates, busy, stream }) =>
      role >= Role.INDEX
        ? busy > MOST_INDEX_FRAMES && (stream?.frame ?? Infinity) > frame + 1
        : updates >= MOST_UPDATES,
    );
    this.end({ kind: "limit", what: "moving" }, frame, this.cells, ({ busy }) => busy >= MOST_BUSY_FRAMES);
  }

  #take(cell: Cell): Thread[] {
    const threads = this.#wanted.get(cell) as Thread[];
    this.#wanted.delete(cell);
    (this.#filter[cell & FILTER_MASK] as number)--;
    return threads;
  }

  #busy(thread: Thread): Thread {
    const frame = this.#frame;
    return thread.busyIn === frame ? thread : { ...thread, busy: thread.busy + 1, busyIn: frame };
  }

  #follow(given: Thread, kind: number, site: Site, to: Cell, first: Cell, second: Cell, taps: number): void {
    const frame = this.#frame;
    const thread = this.#busy(given);
    if (kind === Move.COPY) this.#reach(first, thread, site);
    else if (kind === Move.IMMEDIATE)
      this.#reach(first, { ...thread, constant: thread.constant ?? site }, site);
    else if (kind === Move.STORE) this.#reach(first, withHop(thread, site, frame, to), site);
    else if (kind === Move.UNPACK)
      this.#reach(first, { ...withHop(thread, site, frame, to), packedAt: second }, site);
    else if (kind === Move.READ) this.#read(thread, site, first);
    else this.#unmix(thread, site, [first, second], taps);
  }

  #unmix(thread: Thread, site: Site, sources: Cell[], taps: number): void {
    const updates = thread.updates + Number(thread.updatedIn !== this.#frame);
    let isExplained = false;
    for (const [at, cell] of sources.entries()) {
      const tap = taps >>> (at * TAP_BITS);
      const bits = cell === NONE ? 0 : bitsThrough(tap, thread.bits);
      if (bits === 0) continue;
      const role = thread.role === Role.COPY && !(tap & KEEPS) ? Role.COMPUTED : thread.role;
      this.#reach(cell, { ...thread, role, bits, updates, updatedIn: this.#frame, isExact: false }, site);
      isExplained = true;
    }
    if (!isExplained) this.#reach(IMPLIED, thread, site);
  }

  #read(given: Thread, site: Site, from: Cell): void {
    const thread = from >= FILE ? withHop(given, site, this.#frame, undefined) : { ...given, reader: site };
    const followsAddress = thread.role < Role.INDEX_OF_INDEX && !thread.constant;
    const stream = from >= FILE && followsAddress ? this.#streams.at(from, this.#frame) : undefined;
    if (from >= FILE) this.ends.push({ kind: "file", cell: from, thread, frame: this.#frame, stream });
    else this.#reach(from, thread, site);
    if (!followsAddress) return;
    const role = Math.max(Role.INDEX, thread.role + 1);
    this.#want(ADDRESS, { ...thread, role, stream, bits: 0xff, busy: 0, packedAt: undefined });
  }

  #reach(cell: Cell, thread: Thread, site: Site | undefined): void {
    if (cell === NONE) return;
    const kind = sourceOf(cell);
    if (!kind) this.#want(cell, thread);
    else if (thread.role < Role.INDEX || (kind === "file" && !thread.constant))
      this.ends.push({ kind, cell, thread, frame: this.#frame, site });
  }
}

/** Says what a cell is, if nothing comes before it. */
function sourceOf(cell: Cell): Source | undefined {
  if (cell >= FIRMWARE) return cell >= FILE ? "file" : "firmware";
  return cell < 0 ? "port" : SOURCES.get(cell);
}
