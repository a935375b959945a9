/** The stores that the running instruction is expected to make. Only those that the core then makes are recorded. */

import type { Cell } from "../../platforms/contract/data-paths.ts";
import { isInMemory } from "./cells.ts";

interface Promised {
  address: number;
  cell: Cell;
  from: Cell;
  kind: number;
  /** This is set for a store by a routine of the core that unpacks data. */
  unpacking?: { from: Cell[]; isUnchanged: boolean; stream: Cell } | undefined;
  isMade: boolean;
}

/** A core may make an instruction's stores in any order, and `movem` makes this many. Longer runs come in order. */
const REACH = 64;
/** A core may test a word, and then store it. */
const REPEATED = 4;
/** A byte's mirrors, and the RAM under a ROM, agree in these bits of the address. */
const LOW_BITS = 0x7f;

export class PromisedStores {
  readonly #all: Promised[] = [];
  #count = 0;
  #next = 0;

  clear(): void {
    this.#count = 0;
    this.#next = 0;
  }

  add(address: number, cell: Cell, from: Cell, kind: number, unpacking?: Promised["unpacking"]): void {
    this.#all[this.#count++] = { address, cell, from, kind, unpacking, isMade: false };
  }

  toMemory(cell: Cell): Promised | undefined {
    return this.#take((one) => one.cell === cell && !one.isMade) ?? this.#take((one) => one.cell === cell);
  }

  /** Finds a store to an address that shows something else, such as a ROM, and that reaches the RAM under it. */
  toHiddenRam(offset: number): Promised | undefined {
    return this.#take(
      (one) => !one.isMade && !isInMemory(one.cell) && ((one.address ^ offset) & LOW_BITS) === 0,
    );
  }

  toPort(address: number): Promised | undefined {
    const isThere = (one: Promised) => ((one.address ^ address) & LOW_BITS) === 0;
    return this.#take((one) => !one.isMade && isThere(one)) ?? this.#take(isThere);
  }

  #take(matches: (one: Promised) => boolean): Promised | undefined {
    const end = Math.min(this.#count, this.#next + REACH);
    for (let at = Math.max(0, this.#next - REPEATED); at < end; at++) {
      const one = this.#all[at] as Promised;
      if (!matches(one)) continue;
      one.isMade = true;
      if (this.#count > REACH) this.#next = Math.max(this.#next, at);
      return one;
    }
    return undefined;
  }
}
