/** Parts of `DataPaths` that several consoles have. */

import { type Cell, NONE, type Store, type Wires } from "../contract/data-paths.ts";

/** A chip's memory takes the byte that was last sent to a port. Work RAM is never reached that way. */
export const lastSent = ({ region, sent }: Store): Cell => (region.kind === "ram" ? NONE : sent);

/** Remembers the core's last load from memory, which is what a DMA then stores. */
export class LastLoad {
  #pointer = 0;
  #size = 0;

  constructor(private readonly wires: Wires) {}

  /** Returns false for a load from the core's own variables. */
  hear(pointer: number, size: number): boolean {
    if (this.wires.atPointer(pointer) === NONE) return false;
    this.#pointer = pointer;
    this.#size = size;
    return true;
  }

  /** Gives one of its bytes, counted from the lowest heap address. */
  byte(lane = 0): Cell {
    return this.#size === 0 ? NONE : this.wires.atPointer(this.#pointer + (lane % this.#size));
  }
}

/** A port that keeps the last two bytes that it was given, and stores them as a word. */
export class WordLatch {
  readonly earlier: Cell;
  readonly later: Cell;

  constructor(private readonly wires: Wires) {
    [this.earlier, this.later] = [wires.latch(), wires.latch()];
  }

  take(from: Cell): void {
    this.wires.copy(this.earlier, this.later);
    this.wires.copy(this.later, from);
  }

  /** Gives the byte for an offset, on a console that sends the low byte first. */
  at(offset: number): Cell {
    return offset % 2 === 0 ? this.earlier : this.later;
  }
}
