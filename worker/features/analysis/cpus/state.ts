/** What is known of a CPU at one point of one path through the code. */

import type { Mode } from "../../../formats/instructions/instruction.ts";

/** A number, or undefined where it is not known. */
export type Value = number | undefined;

export interface Access {
  /** `address` is an address taken as a value, and `select` sets a bank register that is inside the CPU. */
  kind: "read" | "write" | "address" | "select";
  address: number;
  size: number;
  value?: Value;
  /** Set where an index is added to `address`. */
  isIndexed?: boolean | undefined;
  /** Set on the 65816 where the data bank is not known, so that only the low 16 bits are certain. */
  isBankUnknown?: boolean | undefined;
}

/** Where an instruction's operand is in memory. `base` is the table that it indexes, even if the index is unknown. */
export interface Operand {
  address: Value;
  base?: Value;
  isBankUnknown?: boolean;
}

/** All that is outside the CPU. */
export interface World {
  byteAt(address: number, state: State): Value;
  /** Supplies a value for a register or an address that has none. Only a search for a table makes one up. */
  input?(source: string | number): Value;
  note(access: Access, state: State): void;
}

/** Where a CPU of 32 bits is taken to have its stack. No console has memory there. */
export const STACK_TOP = 0x70008000;
export const isOnStack = (address: number) => address >>> 16 === STACK_TOP >>> 16;
const MOST_REMEMBERED = 96;

export function both(a: Value, b: Value, combine: (a: number, b: number) => number): Value {
  return a === undefined || b === undefined ? undefined : combine(a, b);
}

export const plus = (a: Value, b: Value): Value => both(a, b, (x, y) => x + y);

/** Keeps the low `size` bytes, without a sign. */
export function truncated(value: Value, size: number): Value {
  return value === undefined ? value : size >= 4 ? value >>> 0 : value & ((1 << (8 * size)) - 1);
}

export function extended(value: Value, size: number): Value {
  return value === undefined ? value : (value << (32 - 8 * size)) >> (32 - 8 * size);
}

/** `c` is the CPU's own carry. The last three are the conditions "higher", "greater or equal" and "greater". */
export type Flag = "z" | "n" | "c" | "v" | "hi" | "ge" | "gt";

export class State {
  registers: Record<string, Value> = {};
  flags: Partial<Record<Flag, boolean | undefined>> = {};
  /** The value that last set the flags. */
  tested: Value;
  /** The bytes that an 8-bit CPU has pushed on this path, with the latest last. */
  stack: Value[] = [];
  /** Whether the code has taken the address of that stack. */
  hasStackAddress = false;
  /** The modes that the 65816's `php` saved, by the depth of the stack. Replace it, as clones share it. */
  savedModes: Readonly<Record<number, Mode | undefined>> = {};
  memory = new Map<number, number>();
  /** The windows that this path has switched, with the offsets that they show. Replace it, as clones share it. */
  banks: ReadonlyMap<number, Value> = new Map();

  constructor(
    readonly world: World,
    public mode: Mode,
    private readonly isBigEndian: boolean,
  ) {}

  /** Returns a state that knows only the mode and the banks. */
  blank(world = this.world, mode = this.mode): State {
    const state = new State(world, mode, this.isBigEndian);
    state.banks = this.banks;
    return state;
  }

  clone(): State {
    const state = this.blank();
    state.registers = { ...this.registers };
    state.flags = { ...this.flags };
    state.stack = [...this.stack];
    state.savedModes = this.savedModes;
    state.hasStackAddress = this.hasStackAddress;
    if (this.memory.size > 0) state.memory = new Map(this.memory);
    return state;
  }

  get(register: string): Value {
    return this.registers[register] ?? this.world.input?.(register);
  }

  /** Forgets what a call may have changed, which is all but the `kept` registers. */
  forget(kept: string[] = []): void {
    const before = this.registers;
    this.registers = {};
    for (const name of kept) this.registers[name] = before[name];
    this.flags = {};
    this.memory.clear();
  }

  load(operand: Operand, size: number): Value {
    const { address } = operand;
    this.#note("read", operand, size);
    if (address === undefined || (operand.isBankUnknown && !this.world.input)) return undefined;
    let value = 0;
    for (let at = 0; at < size; at++) {
      const from = address + (this.isBigEndian ? at : size - 1 - at);
      const byte = this.memory.get(from) ?? this.world.byteAt(from, this);
      if (byte === undefined) return this.world.input?.(address);
      value = value * 256 + byte;
    }
    return value;
  }

  store(operand: Operand, size: number, value: Value): void {
    const { address } = operand;
    if (this.memory.size > MOST_REMEMBERED) this.memory.clear();
    // A write to ROM goes to a mapper, and leaves the ROM as it is.
    for (let at = 0; address !== undefined && at < size; at++) {
      const to = address + (this.isBigEndian ? size - 1 - at : at);
      const key = this.world.byteAt(to, this) === undefined ? to : ~to;
      if (value === undefined) this.memory.delete(key);
      else this.memory.set(key, (value >>> (8 * at)) & 0xff);
    }
    this.#note("write", operand, size, value);
  }

  /** Returns the byte that this path last wrote to an address, even if that is a mapper's register. */
  recall(address: number): Value {
    return this.memory.get(address) ?? this.memory.get(~address);
  }

  /** Sets a bank register that is inside the CPU. */
  select(register: number, value: Value): void {
    this.world.note({ kind: "select", address: register, size: 1, value }, this);
  }

  takeAddress(address: Value): void {
    this.#note("address", { address }, 0);
  }

  push(value: Value, size: number): void {
    for (let at = size - 1; at >= 0; at--) this.stack.push(both(value, at, (v) => (v >>> (8 * at)) & 0xff));
  }

  pull(size: number): Value {
    let value: Value = 0;
    for (let at = 0; at < size; at++)
      value = both(value, this.stack.pop(), (v, byte) => v + byte * 256 ** at);
    return value;
  }

  /** Sets the zero and sign flags from a result, and returns it cut to size. */
  test(result: Value, size: number): Value {
    const value = truncated(result, size);
    this.tested = value;
    this.flags.z = value === undefined ? undefined : value === 0;
    this.flags.n = value === undefined ? undefined : value >>> (8 * size - 1) === 1;
    return value;
  }

  /** Subtracts, and sets every flag. The carry means "no borrow" on the 6502 and the ARM, and "borrow" on the rest. */
  subtract(left: Value, right: Value, size: number, carryIsBorrow: boolean): Value {
    const [a, b] = [truncated(left, size), truncated(right, size)];
    if (a === undefined || b === undefined) this.flags = {};
    else {
      const difference = (extended(a, size) as number) - (extended(b, size) as number);
      this.flags = { c: a < b === carryIsBorrow, hi: a > b, ge: difference >= 0, gt: difference > 0 };
    }
    return this.test(
      both(a, b, (x, y) => x - y),
      size,
    );
  }

  /** Returns the carry as a number. A search for a table takes an unknown one to be clear. */
  carry(): Value {
    const { c } = this.flags;
    return c === undefined ? this.world.input?.("carry") : Number(c);
  }

  #note(kind: Access["kind"], { address, base, isBankUnknown }: Operand, size: number, value?: Value): void {
    // A search for a table needs the entry that was read, and a reference names the table.
    const named = this.world.input ? address : (base ?? address);
    if (named === undefined || isOnStack(named)) return;
    this.world.note(
      { kind, address: named, size, value, isIndexed: base !== undefined, isBankUnknown },
      this,
    );
  }
}
