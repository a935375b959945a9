/**
 * Finds where packed data begins. Going back in time, a stream grows down through the ROM for as long as the bytes before
 * it are read in order, and it begins where the pointer that reads it was set.
 */

import type { Cell } from "../../platforms/contract/data-paths.ts";

export interface Stream {
  first: Cell;
  /** The frame in which `first` was read. */
  frame: number;
  /** How many threads still follow its pointer. */
  threads: number;
  /** Set once the pointer has been followed to where it was set. */
  isWhole: boolean;
}

/** The two bytes of a word may be read in either order. */
const WIDEST_STEP = 2;

export class Streams {
  readonly #growing = new Map<Cell, Stream>();

  /** Hears any read of the ROM. */
  see(cell: Cell, frame: number): void {
    if (this.#growing.size === 0 || this.#growing.has(cell)) return;
    for (let step = 1; step <= WIDEST_STEP; step++) {
      const stream = this.#growing.get(cell + step);
      if (!stream) continue;
      this.#growing.delete(stream.first);
      this.#growing.set(cell, Object.assign(stream, { first: cell, frame }));
      return;
    }
  }

  /** Returns the stream of a read that has just been seen. */
  at(cell: Cell, frame: number): Stream {
    const stream = this.#growing.get(cell) ??
      this.#growing.get(cell - 1) ?? { first: cell, frame, threads: 0, isWhole: false };
    this.#growing.set(stream.first, stream);
    return stream;
  }

  hold(stream: Stream | undefined): void {
    if (stream) stream.threads++;
  }

  release(stream: Stream | undefined, isAtSource: boolean): void {
    if (!stream || --stream.threads > 0) return;
    stream.isWhole = isAtSource;
    if (this.#growing.get(stream.first) === stream) this.#growing.delete(stream.first);
  }
}
