import type { Flow } from "../../cores/instrumentation/description.ts";
import { add, and, local, multiply, shiftRight, u8, u32 } from "../../cores/instrumentation/expressions.ts";
import { cpuFields, locals } from "../../cores/stella2014/code.json";
import { fields } from "../../cores/stella2014/layout.json";
import { romOffsetField } from "./pages.ts";

const cpu = local(locals.M6502_execute.cpu);
const pageTable = u32(u32(cpu, cpuFields.M6502.mySystem), fields.System.myPageAccessTable);
/** No scheme switches less than 1 KB of ROM. This page of each is clear of Superchip RAM and of the hotspots. */
const FIRST_SLICE = romOffsetField(0x1380);
const SLICE_STRIDE = romOffsetField(0x1780) - FIRST_SLICE;

export const flow: Flow = {
  bank: (pc) => u32(add(pageTable, multiply(and(shiftRight(pc, 10), 3), SLICE_STRIDE)), FIRST_SLICE),
  stack: u8(cpu, cpuFields.M6502.SP),
  // The 6507 has no interrupt lines.
  interruptCycles: 0,
};
