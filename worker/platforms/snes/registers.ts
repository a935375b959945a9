/** The 65816's registers, with all that Snes9x derives from them. */

import type { Instrumentation, Register, Stopped } from "../../cores/instrumentation/description.ts";
import { inHeap } from "../../cores/instrumentation/expressions.ts";
import { cpuStatics } from "../../cores/snes9x/code.json";
import type { Mode } from "../../formats/instructions/instruction.ts";
import { Block, mapEntry } from "./heap.ts";

const { CPU, ICPU, Registers, Settings } = cpuStatics;
/** The core keeps the emulation flag in the high byte of P. */
const EMULATION = Registers.P + 1;
const Flag = { C: 0x01, Z: 0x02, X: 0x10, M: 0x20, V: 0x40, N: 0x80 } as const;
const SHORT = Flag.M | Flag.X;
/** The tables of handlers and of lengths, by the flags M and X. */
const TABLES = [
  [cpuStatics.S9xOpcodesM0X0, cpuStatics.S9xOpLengthsM0X0],
  [cpuStatics.S9xOpcodesM0X1, cpuStatics.S9xOpLengthsM0X1],
  [cpuStatics.S9xOpcodesM1X0, cpuStatics.S9xOpLengthsM1X0],
  [cpuStatics.S9xOpcodesM1X1, cpuStatics.S9xOpLengthsM1X1],
] as const;

const isEmulating = ({ heap }: Stopped) => (heap.getUint8(EMULATION) & 1) === 1;

export function mode(cpu: Stopped): Mode {
  const flags = isEmulating(cpu) ? SHORT : cpu.heap.getUint8(Registers.P);
  return {
    shortA: (flags & Flag.M) !== 0,
    shortIndex: (flags & Flag.X) !== 0,
    dataBank: cpu.heap.getUint8(Registers.DB),
    directPage: cpu.heap.getUint16(Registers.D, true),
  };
}

/** Narrows the registers as the flags demand, and picks the handlers for those widths. */
function applyWidths(cpu: Stopped): void {
  const { heap } = cpu;
  if (isEmulating(cpu)) {
    heap.setUint8(Registers.P, heap.getUint8(Registers.P) | SHORT);
    heap.setUint8(Registers.S + 1, 1);
  }
  const flags = heap.getUint8(Registers.P);
  if (flags & Flag.X) for (const index of [Registers.X, Registers.Y]) heap.setUint8(index + 1, 0);
  const [opcodes, lengths] = TABLES[((flags & SHORT) >> 4) as 0 | 1 | 2 | 3];
  heap.setUint32(ICPU.S9xOpcodes, isEmulating(cpu) ? cpuStatics.S9xOpcodesE1 : opcodes, true);
  heap.setUint32(ICPU.S9xOpLengths, lengths, true);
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
  read: ({ heap }) => heap.getUint32(Registers.PC, true) & 0xffffff,
  write({ heap }, address) {
    const block = heap.getUint32(mapEntry(address), true);
    const isFast = (address & 0x800000) !== 0 && (address & 0x408000) !== 0;
    const cycles = heap.getUint32(isFast ? CPU.FastROMSpeed : Settings.OneSlowClockCycle, true);
    heap.setUint32(Registers.PC, address, true);
    heap.setUint32(ICPU.ShiftedPB, address & 0xff0000, true);
    // With no base, the core fetches through the bus.
    heap.setUint32(CPU.PCBase, block >= Block.LAST ? block : 0, true);
    heap.setUint32(CPU.MemSpeed, cycles, true);
    heap.setUint32(CPU.MemSpeedx2, cycles * 2, true);
  },
};

/** The core stores the four arithmetic flags separately from the others. */
const p: Register = {
  bits: 8,
  read: ({ heap }) =>
    (heap.getUint8(Registers.P) & ~(Flag.C | Flag.Z | Flag.V | Flag.N)) |
    (heap.getUint8(ICPU._Carry) ? Flag.C : 0) |
    (heap.getUint8(ICPU._Zero) ? 0 : Flag.Z) |
    (heap.getUint8(ICPU._Overflow) ? Flag.V : 0) |
    (heap.getUint8(ICPU._Negative) & Flag.N),
  write(cpu, flags) {
    const { heap } = cpu;
    heap.setUint8(Registers.P, flags);
    heap.setUint8(ICPU._Carry, flags & Flag.C);
    heap.setUint8(ICPU._Zero, flags & Flag.Z ? 0 : 1);
    heap.setUint8(ICPU._Overflow, flags & Flag.V ? 1 : 0);
    heap.setUint8(ICPU._Negative, flags & Flag.N);
    applyWidths(cpu);
  },
};

export const registers: Instrumentation["registers"] = {
  pc,
  a: inHeap(16, Registers.A),
  x: followedBy(inHeap(16, Registers.X), applyWidths),
  y: followedBy(inHeap(16, Registers.Y), applyWidths),
  sp: followedBy(inHeap(16, Registers.S), applyWidths),
  d: inHeap(16, Registers.D),
  db: followedBy(inHeap(8, Registers.DB), ({ heap }, bank) =>
    heap.setUint32(ICPU.ShiftedDB, bank << 16, true),
  ),
  p,
  e: followedBy({ ...inHeap(8, EMULATION), bits: 1 }, applyWidths),
};
