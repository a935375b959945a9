/** The record of some frames: which cell was made from which, in order. */

import type { Decoded } from "../../formats/instructions/instruction.ts";
import type { Cell } from "../../platforms/contract/data-paths.ts";

/** What a move does. */
export const Move = {
  COPY: 0,
  MIX: 1,
  /** A load from ROM, or one through an index. The move before it has set `ADDRESS`. */
  READ: 2,
  IMMEDIATE: 3,
  STORE: 4,
  /** A store by a routine of the core that unpacks data. Its second cell is where that data starts. */
  UNPACK: 5,
} as const;
export const MOVE_WORDS = 5;
export const KIND_BITS = 3;

/** An instruction, or a bus master with the instruction that started it. */
export interface Site {
  id: number;
  code: Decoded | undefined;
  /** The first instruction of the routine that it last ran in, if that was called in a recorded frame. */
  routine: Decoded | undefined;
  by: string | undefined;
}

export class Tape {
  /** Each move is its destination, two sources, its site and kind, and the taps of its sources. */
  words = new Int32Array(MOVE_WORDS << 16);
  length = 0;
  /** The sites outlast `clear`, as results refer to them. */
  readonly sites: Site[] = [];

  clear(): void {
    this.length = 0;
  }

  addSite(code: Site["code"], by?: string): Site {
    const site = { id: this.sites.length, code, routine: undefined, by };
    this.sites.push(site);
    return site;
  }

  add(kind: number, site: Site, to: Cell, first: Cell, second: Cell, taps = 0): void {
    const at = this.length;
    if (at === this.words.length) {
      const longer = new Int32Array(at * 2);
      longer.set(this.words);
      this.words = longer;
    }
    const { words } = this;
    words[at] = to;
    words[at + 1] = first;
    words[at + 2] = second;
    words[at + 3] = (site.id << KIND_BITS) | kind;
    words[at + 4] = taps;
    this.length = at + MOVE_WORDS;
  }
}
