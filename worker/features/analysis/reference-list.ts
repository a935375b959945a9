/** A program's references, packed in a typed array since a large game has a million. */

import type { Reference } from "./program.ts";

export type FoundReference = Pick<Reference, "from" | "to" | "kind"> &
  Partial<Record<"isIndexed" | "isBankUnknown", boolean | undefined>> & { size?: number };
type StoredReference = Omit<Reference, "hasRun">;

const KINDS = ["call", "jump", "branch", "read", "write", "address", "table", "vector"] as const;
/** The words of a row. */
const [FROM, ADDRESS, OFFSET, DETAILS, ROW] = [0, 1, 2, 3, 4];
/** The details are the kind in the low three bits, these flags, and the size in the second byte. */
const [INDEXED, BANK_UNKNOWN] = [8, 16];
const NO_OFFSET = 0xffffffff;

export class ReferenceList {
  #rows = new Uint32Array(1024 * ROW);
  #count = 0;
  /** The rows' numbers, sorted by one word. They are made when they are first needed. */
  readonly #orders = new Map<number, Uint32Array>();

  add({ from, to, kind, isIndexed, isBankUnknown, size = 0 }: FoundReference): void {
    const details = KINDS.indexOf(kind) | (isIndexed ? INDEXED : 0) | (isBankUnknown ? BANK_UNKNOWN : 0);
    if (this.#count * ROW === this.#rows.length) {
      const rows = new Uint32Array(this.#rows.length * 2);
      rows.set(this.#rows);
      this.#rows = rows;
    }
    this.#rows.set([from, to.address, to.romOffset ?? NO_OFFSET, details | (size << 8)], ROW * this.#count++);
  }

  from(offset: number): StoredReference[] {
    return this.#between(FROM, offset, offset + 1);
  }

  into(offset: number, length: number): StoredReference[] {
    return this.#between(OFFSET, offset, Math.min(offset + length, NO_OFFSET));
  }

  /** Lists those that have no offset, and that pass a test. */
  unplaced(isWanted: (address: number, isBankUnknown: boolean) => boolean): StoredReference[] {
    const rows = this.#rowsBetween(OFFSET, NO_OFFSET, NO_OFFSET + 1);
    return this.#read(
      rows.filter((row) =>
        isWanted(this.#word(row, ADDRESS), (this.#word(row, DETAILS) & BANK_UNKNOWN) !== 0),
      ),
    );
  }

  #word(row: number, word: number): number {
    return this.#rows[row * ROW + word] as number;
  }

  #between(word: number, start: number, end: number): StoredReference[] {
    return this.#read(this.#rowsBetween(word, start, end));
  }

  #rowsBetween(word: number, start: number, end: number): Uint32Array {
    const order =
      this.#orders.get(word) ??
      Uint32Array.from({ length: this.#count }, (_, row) => row).sort(
        (a, b) => this.#word(a, word) - this.#word(b, word) || a - b,
      );
    this.#orders.set(word, order);
    const firstFrom = (value: number) => {
      let [low, high] = [0, order.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (this.#word(order[middle] as number, word) < value) low = middle + 1;
        else high = middle;
      }
      return low;
    };
    return order.subarray(firstFrom(start), firstFrom(end));
  }

  /** A reference that was found twice is given once. */
  #read(rows: Uint32Array): StoredReference[] {
    const references = new Map<string, StoredReference>();
    for (const row of rows) {
      const [from = 0, address = 0, offset, details = 0] = this.#rows.subarray(row * ROW, (row + 1) * ROW);
      references.set(`${from} ${offset === NO_OFFSET ? `@${address}` : offset} ${details & 7}`, {
        from,
        to: { address, romOffset: offset === NO_OFFSET ? undefined : offset },
        kind: KINDS[details & 7] as Reference["kind"],
        isIndexed: (details & INDEXED) !== 0,
        isBankUnknown: (details & BANK_UNKNOWN) !== 0,
        size: details >> 8,
      });
    }
    return [...references.values()];
  }
}
