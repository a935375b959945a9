import { constant, Op, unsignedLeb } from "../wasm/encode.ts";
import type { Expression, Register, Stopped, Tally } from "./description.ts";

type Operand = Expression | number;

const code = (operand: Operand): Expression =>
  typeof operand === "number" ? constant(operand | 0) : operand;
const load =
  (opcode: number) =>
  (address: Operand, offset = 0): Expression => [...code(address), opcode, 0, ...unsignedLeb(offset)];
const binary =
  (opcode: number) =>
  (a: Operand, b: Operand): Expression => [...code(a), ...code(b), opcode];

export const local = (index: number): Expression => [Op.LOCAL_GET, ...unsignedLeb(index)];
export const [u8, u16, u32] = [load(Op.I32_LOAD8_U), load(Op.I32_LOAD16_U), load(Op.I32_LOAD)];
export const [add, subtract] = [binary(Op.I32_ADD), binary(Op.I32_SUB)];
export const equal = binary(Op.I32_EQ);
export const [and, or, shiftLeft] = [binary(Op.I32_AND), binary(Op.I32_OR), binary(Op.I32_SHL)];
export const [xor, shiftRight] = [binary(Op.I32_XOR), binary(Op.I32_SHR_U)];
export const [multiply, unequal] = [binary(Op.I32_MUL), binary(Op.I32_NE)];
export const choose = (test: Operand, then: Operand, otherwise: Operand): Expression => [
  ...[then, otherwise, test].flatMap(code),
  Op.SELECT,
];

/** Adds to a total each time that the core passes a site. */
export const tally = (total: Tally["total"], at: number, amount: Operand): Tally => ({
  at,
  total,
  add: code(amount),
});

/** Adds to a total all that `counter` moves by between two sites. The core must pass either both of them or neither. */
export function during(
  total: Tally["total"],
  { from, to }: { from: number; to: number },
  counter: Expression,
): Tally[] {
  return [tally(total, from, subtract(0, counter)), tally(total, to, counter)];
}

/** These three take their operands as signed. */
export const divide = binary(Op.I32_DIV_S);
export const lesser = (a: Operand, b: Operand) => choose(binary(Op.I32_LT_S)(a, b), a, b);
export const greater = (a: Operand, b: Operand) => choose(binary(Op.I32_LT_S)(a, b), b, a);

/** Every function index in some ranges, both ends included. */
export function between(...ranges: { first: number; last: number }[]): number[] {
  return ranges.flatMap(({ first, last }) =>
    Array.from({ length: last - first + 1 }, (_, nth) => first + nth),
  );
}

/** A register that is in the heap, at a fixed address or wherever `place` finds it. */
export function inHeap(bits: 8 | 16 | 32, place: number | ((cpu: Stopped) => number)): Required<Register> {
  const at = typeof place === "number" ? () => place : place;
  // A name that is put together at each read would be looked up at each read.
  const readers: Record<typeof bits, Register["read"]> = {
    8: (cpu) => cpu.heap.getUint8(at(cpu)),
    16: (cpu) => cpu.heap.getUint16(at(cpu), true),
    32: (cpu) => cpu.heap.getUint32(at(cpu), true),
  };
  return {
    bits,
    read: readers[bits],
    write: (cpu, value) => cpu.heap[`setUint${bits}`](at(cpu), value, true),
  };
}

export function inLocal(bits: number, index: number): Required<Register> {
  return {
    bits,
    read: (cpu) => (cpu.local(index) >>> 0) % 2 ** bits,
    write: (cpu, value) => cpu.setLocal(index, value),
  };
}

/** A 6502's stack pointer as an address, in the page that holds its stack. */
export function inPage(page: number, low: Required<Register>): Required<Register> {
  return {
    bits: 16,
    read: (cpu) => page + low.read(cpu),
    write: (cpu, value) => low.write(cpu, value & 0xff),
  };
}
