/** Reads DWARF's numbers and strings from a section, and refuses to go past its end. */

import { textOf } from "../../../base/text.ts";

/** The message completes the sentence "It is damaged: …". */
export class DamagedDwarf extends Error {}

/** Thrown for sound DWARF of a kind that romtab does not read. The message completes the sentence "It …". */
export class UnreadableDwarf extends Error {}

const LONGEST_LEB = 19;
const LONGEST_TEXT = 1000;
const MAX_RECORDS = 6_000_000;
const DWARF64 = 0xffffffff;

/** Bounds the work by the size of the file, because a damaged one can refer to the same bytes without end. */
export class Budget {
  #records = 0;

  constructor(private left: number) {}

  /** Counts what stays in memory, since one byte can stand for a whole entry or row. */
  keep(records = 1): void {
    this.#records += records;
    if (this.#records > MAX_RECORDS)
      throw new UnreadableDwarf("has more than six million records, which is the limit");
  }

  spend(amount: number): void {
    this.left -= amount;
    if (this.left < 0) throw new DamagedDwarf("its records refer to one another far too often");
  }
}

export interface Section {
  name: string;
  bytes: Uint8Array;
  /** Where the section is on the console. Only `.eh_frame` is there at all. */
  address: number;
  isLittle: boolean;
  budget: Budget;
}

export class Cursor {
  constructor(
    readonly section: Section,
    public at = 0,
    readonly end = section.bytes.length,
  ) {}

  get isAtEnd(): boolean {
    return this.at >= this.end;
  }

  damaged(what: string): DamagedDwarf {
    return new DamagedDwarf(`${this.section.name} ${what}, near offset 0x${this.at.toString(16)}`);
  }

  /** Moves on, and returns where the cursor was. */
  skip(length: number): number {
    const { at } = this;
    if (!(at >= 0 && length >= 0 && at + length <= this.end))
      throw this.damaged("has a record that is cut off");
    this.at += length;
    return at;
  }

  u8(): number {
    this.section.budget.spend(1);
    return this.section.bytes[this.skip(1)] as number;
  }

  unsigned(size: number): number {
    const { bytes, isLittle, budget } = this.section;
    const at = this.skip(size);
    budget.spend(size);
    let value = 0;
    for (let index = 0; index < size; index++)
      value = value * 256 + (bytes[at + (isLittle ? size - 1 - index : index)] as number);
    return value;
  }

  /** `size` is at most 4. */
  signed(size: number): number {
    const unused = 32 - 8 * size;
    return (this.unsigned(size) << unused) >> unused;
  }

  u32(): number {
    return this.unsigned(4);
  }

  u64(): bigint {
    const [first, second] = [BigInt(this.u32()), BigInt(this.u32())];
    return this.section.isLittle ? (second << 32n) | first : (first << 32n) | second;
  }

  uleb(): number {
    const first = this.u8();
    if (first < 0x80) return first;
    this.at--;
    return Number(this.wideLeb(false));
  }

  sleb(): number {
    const first = this.u8();
    if (first < 0x80) return first < 0x40 ? first : first - 0x80;
    this.at--;
    return Number(this.wideLeb(true));
  }

  wideLeb(isSigned: boolean): bigint {
    let value = 0n;
    for (let count = 1; count <= LONGEST_LEB; count++) {
      const byte = this.u8();
      value |= BigInt(byte & 0x7f) << BigInt(7 * (count - 1));
      if (byte < 0x80) return isSigned ? BigInt.asIntN(7 * count, value) : value;
    }
    throw this.damaged("has a number that does not end");
  }

  /** Returns a cursor over the next bytes, and moves past them. */
  block(length: number): Cursor {
    return new Cursor(this.section, this.skip(length), this.at);
  }

  /** A block that starts with its own length, as every unit and table does. */
  record(): Cursor {
    const length = this.u32();
    if (length === DWARF64) throw new UnreadableDwarf("is in the 64-bit format. Build without -gdwarf64");
    return this.block(length);
  }

  rest(): number[] {
    this.section.budget.spend(this.end - this.at);
    this.section.budget.keep((this.end - this.at) >> 4);
    return [...this.section.bytes.subarray(this.at, this.end)];
  }

  text(): string {
    const { at } = this;
    while (this.u8() !== 0);
    return textOf(this.section.bytes.subarray(at, Math.min(this.at - 1, at + LONGEST_TEXT)));
  }
}
