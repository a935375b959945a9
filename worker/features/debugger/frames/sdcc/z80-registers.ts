/** Reads and names bytes of the registers. The SM83's are given one by one, and the Z80's mostly in pairs. */

import type { RegisterByte } from "../../../../base/expressions/c-types.ts";
import type { Bus } from "../../../../base/memory/bus.ts";
import type { Registers } from "../frame-reader.ts";
import { type Cell, PAIRS } from "./z80-values.ts";

/** Finds a byte among the registers as the core names them. */
export function registerByte(registers: Registers, name: string): RegisterByte {
  const [pair, halves] = Object.entries(PAIRS).find(([, halves]) => halves.includes(name)) ?? [];
  const isAlone = registers[name] !== undefined || !pair;
  return isAlone ? { name, shift: 0 } : { name: pair, shift: halves?.[0] === name ? 0 : 8 };
}

function readRegister(registers: Registers, byte: string): number | undefined {
  const { name, shift } = registerByte(registers, byte);
  const value = registers[name];
  return value === undefined || name === byte ? value : (value >> shift) & 0xff;
}

export function readWord(low: number | undefined, high: number | undefined): number | undefined {
  return low === undefined || high === undefined ? undefined : low | (high << 8);
}

/** `stack` is the address of the stack's cell 0. */
export function readCell(
  cell: Cell,
  registers: Registers,
  memory: Bus,
  stack: number | undefined,
): number | undefined {
  if (typeof cell === "string") return readRegister(registers, cell);
  const address = stack === undefined ? undefined : (stack + cell) & 0xffff;
  return address !== undefined && memory.find(address) ? memory.readByte(address) : undefined;
}

/** Gives each pair whose halves are both known, and each half. */
export function registersOf(read: (register: string) => number | undefined): Registers {
  return Object.fromEntries(
    Object.entries(PAIRS)
      .flatMap(([pair, [low, high]]) => [
        [low, read(low)],
        [high, read(high)],
        [pair, readWord(read(low), read(high))],
      ])
      .filter(([, value]) => value !== undefined),
  );
}
