import type { Register, Stopped } from "./description.ts";
import { inHeap } from "./expressions.ts";

/** The bits of N, V, B, D, I, Z and C. The one left out always reads as 1. */
const FLAGS = [0x80, 0x40, 0x10, 0x08, 0x04, 0x02, 0x01];
const UNUSED = 0x20;

/** A 6502's P, where the core keeps each flag in a field of its own, N first. It keeps the `inverted` ones negated. */
export function splitStatus(
  fieldBits: 8 | 32,
  first: (cpu: Stopped) => number,
  inverted = 0,
): Required<Register> {
  const fields = FLAGS.map((mask, index) => ({
    mask,
    ...inHeap(fieldBits, (cpu) => first(cpu) + (index * fieldBits) / 8),
  }));
  return {
    bits: 8,
    read: (cpu) =>
      fields.reduce((status, { mask, read }) => (read(cpu) ? status | mask : status), UNUSED) ^ inverted,
    write(cpu, value) {
      for (const { mask, write } of fields) write(cpu, (value ^ inverted) & mask ? 1 : 0);
    },
  };
}
