/** The 65816's registers, with all that Snes9x derives from them. */

import type { Instrumentation, Register, Stopped } from "../../cores/instrumentation/description.ts";
import { inHeap } from "../../cores/instrumentation/expressions.ts";
import type { Mode } from "../../formats/instructions/instruction.ts";
import { Block, mapEntry } from "./heap.ts";

/** Fields of `CPU`, `ICPU` and `Registers`. */
export const Cpu = {
  PC_BASE: 1124264,
  FETCH_CYCLES: 1124280,
  WORD_FETCH_CYCLES: 1124284,
  FAST_ROM_CYCLES: 1124288,
  IS_IN_DMA: 1124292,
  IS_IN_HDMA: 1124293,
  OPCODES: 1124324,
  OPCODE_LENGTHS: 1124328,
  CARRY: 1124332,
  NOT_ZERO: 1124333,
  NEGATIVE: 1124334,
  OVERFLOW: 1124335,
  SHIFTED_PB: 1124336,
  SHIFTED_DB: 1124340,
  DB: 1124352,
  P: 1124354,
  E: 1124355,
  A: 1124356,
  D: 1124358,
  S: 1124360,
  X: 1124362,
  Y: 1124364,
  PC: 1124368,
  SLOW_CYCLES: 1314988,
} as const;

const Flag = { C: 0x01, Z: 0x02, X: 0x10, M: 0x20, V: 0x40, N: 0x80 } as const;
const SHORT = Flag.M | Flag.X;
/** The tables of handlers and of lengths, by the flags M and X. */
const TABLES = [
  [539520, 524672],
  [540544, 524928],
  [538496, 525184],
  [536448, 525440],
] as const;
const EMULATION_OPCODES = 537472;

const isEmulating = ({ heap }: Stopped) => (heap.getUint8(Cpu.E) & 1) === 1;

export function mode(cpu: Stopped): Mode {
  const flags = isEmulating(cpu) ? SHORT : cpu.heap.getUint8(Cpu.P);
  return {
    shortA: (flags & Flag.M) !== 0,
    shortIndex: (flags & Flag.X) !== 0,
    dataBank: cpu.heap.getUint8(Cpu.DB),
    directPage: cpu.heap.getUint16(Cpu.D, true),
  };
}

/** Narrows the registers as the flags demand, and picks the handlers for those widths. */
function applyWidths(cpu: Stopped): void {
  const { heap } = cpu;
  if (isEmulating(cpu)) {
    heap.setUint8(Cpu.P, heap.getUint8(Cpu.P) | SHORT);
    heap.setUint8(Cpu.S + 1, 1);
  }
  const flags = heap.getUint8(Cpu.P);
  if (flags & Flag.X) for (const index of [Cpu.X, Cpu.Y]) heap.setUint8(index + 1, 0);
  const [opcodes, lengths] = TABLES[((flags & SHORT) >> 4) as 0 | 1 | 2 | 3];
  heap.setUint32(Cpu.OPCODES, isEmulating(cpu) ? EMULATION_OPCODES : opcodes, true);
  heap.setUint32(Cpu.OPCODE_LENGTHS, lengths, true);
}

function followedBy(register: Required<Register>, update: Required<Register>["write"]): Register {
  return {
    ...register,
    write(cpu, value) {
      register.write(cpu, value);
      update(cpu, value);
    },
  };
}

const pc: Register = {
  bits: 24,
  read: ({ heap }) => heap.getUint32(Cpu.PC, true) & 0xffffff,
  write({ heap }, address) {
    const block = heap.getUint32(mapEntry(address), true);
    const isFast = (address & 0x800000) !== 0 && (address & 0x408000) !== 0;
    const cycles = heap.getUint32(isFast ? Cpu.FAST_ROM_CYCLES : Cpu.SLOW_CYCLES, true);
    heap.setUint32(Cpu.PC, address, true);
    heap.setUint32(Cpu.SHIFTED_PB, address & 0xff0000, true);
    // With no base, the core fetches through the bus.
    heap.setUint32(Cpu.PC_BASE, block >= Block.LAST ? block : 0, true);
    heap.setUint32(Cpu.FETCH_CYCLES, cycles, true);
    heap.setUint32(Cpu.WORD_FETCH_CYCLES, cycles * 2, true);
  },
};

/** The four arithmetic flags are kept apart from the rest. */
const p: Register = {
  bits: 8,
  read: ({ heap }) =>
    (heap.getUint8(Cpu.P) & ~(Flag.C | Flag.Z | Flag.V | Flag.N)) |
    (heap.getUint8(Cpu.CARRY) ? Flag.C : 0) |
    (heap.getUint8(Cpu.NOT_ZERO) ? 0 : Flag.Z) |
    (heap.getUint8(Cpu.OVERFLOW) ? Flag.V : 0) |
    (heap.getUint8(Cpu.NEGATIVE) & Flag.N),
  write(cpu, flags) {
    const { heap } = cpu;
    heap.setUint8(Cpu.P, flags);
    heap.setUint8(Cpu.CARRY, flags & Flag.C);
    heap.setUint8(Cpu.NOT_ZERO, flags & Flag.Z ? 0 : 1);
    heap.setUint8(Cpu.OVERFLOW, flags & Flag.V ? 1 : 0);
    heap.setUint8(Cpu.NEGATIVE, flags & Flag.N);
    applyWidths(cpu);
  },
};

export const registers: Instrumentation["registers"] = {
  pc,
  a: inHeap(16, Cpu.A),
  x: followedBy(inHeap(16, Cpu.X), applyWidths),
  y: followedBy(inHeap(16, Cpu.Y), applyWidths),
  sp: followedBy(inHeap(16, Cpu.S), applyWidths),
  d: inHeap(16, Cpu.D),
  db: followedBy(inHeap(8, Cpu.DB), ({ heap }, bank) => heap.setUint32(Cpu.SHIFTED_DB, bank << 16, true)),
  p,
  e: followedBy({ ...inHeap(8, Cpu.E), bits: 1 }, applyWidths),
};
