/** The 68000's registers, as Musashi keeps them in Genesis Plus GX. */
import type { Instrumentation, Register, Stopped } from "../../cores/instrumentation/description.ts";
import { inHeap } from "../../cores/instrumentation/expressions.ts";

export const PC = 4106300;
export const ADDRESS_MASK = 0xffffff;
const D0 = 4106236;
const A0 = D0 + 8 * 4;
/** Where each stack pointer waits while the other is in A7. */
const Parked = { USER: 4106340, SUPERVISOR: 4106356 } as const;
const Flag = {
  TRACE: 4106364,
  SUPERVISOR: 4106368,
  X: 4106372,
  N: 4106376,
  NOT_Z: 4106380,
  V: 4106384,
  C: 4106388,
  INTERRUPT_MASK: 4106392,
} as const;
const Z_BIT = 0x0004;
/** Each field of SR: its word in the heap, its bits in SR, and how far the core has rotated them to the left. */
const FIELDS = [
  [Flag.TRACE, 0x8000, 0],
  [Flag.SUPERVISOR, 0x2000, 21],
  [Flag.INTERRUPT_MASK, 0x0700, 0],
  [Flag.X, 0x0010, 4],
  [Flag.N, 0x0008, 4],
  [Flag.V, 0x0002, 6],
  [Flag.C, 0x0001, 8],
] as const;

const rotateLeft = (value: number, by: number): number => (value << by) | (value >>> (32 - by));
const a7 = inHeap(32, A0 + 7 * 4);
const pc = inHeap(32, PC);

function ownPlace({ heap }: Stopped): number {
  return heap.getUint32(Flag.SUPERVISOR, true) ? Parked.SUPERVISOR : Parked.USER;
}

const stackPointer = (parked: number): Register =>
  inHeap(32, (cpu) => (ownPlace(cpu) === parked ? A0 + 7 * 4 : parked));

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
      heap.getUint32(Flag.NOT_Z, true) ? 0 : Z_BIT,
    ),
  write(cpu, value) {
    const { heap } = cpu;
    heap.setUint32(ownPlace(cpu), a7.read(cpu), true);
    for (const [at, mask, by] of FIELDS) heap.setUint32(at, rotateLeft(value & mask, by), true);
    heap.setUint32(Flag.NOT_Z, value & Z_BIT ? 0 : 1, true);
    a7.write(cpu, heap.getUint32(ownPlace(cpu), true));
  },
};

const eight = (letter: string, first: number): Record<string, Register> =>
  Object.fromEntries(Array.from({ length: 8 }, (_, n) => [`${letter}${n}`, inHeap(32, first + n * 4)]));

export const registers: Instrumentation["registers"] = {
  pc: onBus(pc),
  ...eight("d", D0),
  ...eight("a", A0),
  sp: onBus(a7),
  sr,
  usp: stackPointer(Parked.USER),
  ssp: stackPointer(Parked.SUPERVISOR),
};
