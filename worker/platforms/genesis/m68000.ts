/** The 68000's registers, as Musashi keeps them in Genesis Plus GX. */

import { cpuStatics } from "../../cores/genesis-plus-gx/code.json";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import type { Instrumentation, Register, Stopped } from "../../cores/instrumentation/description.ts";
import { inHeap } from "../../cores/instrumentation/expressions.ts";
import { ADDRESS_MASK } from "./memory.ts";

const { m68k } = cpuStatics;
const A0 = m68k.dar + 8 * 4;
const Z_BIT = 0x0004;
/** Each field of SR: its word in the heap, its bits in SR, and how far the core has rotated them to the left. */
const FIELDS = [
  [m68k.t1_flag, 0x8000, 0],
  [m68k.s_flag, 0x2000, 21],
  [m68k.int_mask, 0x0700, 0],
  [m68k.x_flag, 0x0010, 4],
  [m68k.n_flag, 0x0008, 4],
  [m68k.v_flag, 0x0002, 6],
  [m68k.c_flag, 0x0001, 8],
] as const;

const rotateLeft = (value: number, by: number): number => (value << by) | (value >>> (32 - by));
const a7 = inHeap(32, A0 + 7 * 4);
const pc = inHeap(32, statics.m68k.pc);

function activeStackField({ heap }: Stopped): number {
  return heap.getUint32(m68k.s_flag, true) ? m68k.isp : m68k.usp;
}

/** Each stack pointer is kept in its own field while the other one is in A7. */
const stackPointer = (field: number): Register =>
  inHeap(32, (cpu) => (activeStackField(cpu) === field ? A0 + 7 * 4 : field));

/** The bus has 24 lines, so the top byte of an address does not count. */
const onBus = ({ read, write }: Required<Register>): Register => ({
  bits: 24,
  read: (cpu) => read(cpu) & ADDRESS_MASK,
  write,
});

const sr: Register = {
  bits: 16,
  read: ({ heap }) =>
    FIELDS.reduce<number>(
      (value, [at, mask, by]) => value | (rotateLeft(heap.getUint32(at, true), 32 - by) & mask),
      heap.getUint32(m68k.not_z_flag, true) ? 0 : Z_BIT,
    ),
  write(cpu, value) {
    const { heap } = cpu;
    heap.setUint32(activeStackField(cpu), a7.read(cpu), true);
    for (const [at, mask, by] of FIELDS) heap.setUint32(at, rotateLeft(value & mask, by), true);
    heap.setUint32(m68k.not_z_flag, value & Z_BIT ? 0 : 1, true);
    a7.write(cpu, heap.getUint32(activeStackField(cpu), true));
  },
};

const eight = (letter: string, first: number): Record<string, Register> =>
  Object.fromEntries(Array.from({ length: 8 }, (_, n) => [`${letter}${n}`, inHeap(32, first + n * 4)]));

export const registers: Instrumentation["registers"] = {
  pc: onBus(pc),
  ...eight("d", m68k.dar),
  ...eight("a", A0),
  sp: onBus(a7),
  sr,
  usp: stackPointer(m68k.usp),
  ssp: stackPointer(m68k.isp),
};
