import { cpuFields } from "../../cores/gambatte/code.json";
import { fields } from "../../cores/gambatte/layout.json";
import type { Flow } from "../../cores/instrumentation/description.ts";
import { and, choose, equal, local, shiftRight, u16, u32 } from "../../cores/instrumentation/expressions.ts";

/** The first parameter of `CPU::process`. */
const cpu = local(0);
const { romdata0, romdata1, wramdata1 } = fields.MemPtrs;

export const flow: Flow = {
  bank: (pc) =>
    choose(
      and(pc, 0x8000),
      choose(equal(shiftRight(pc, 12), 0xd), u32(cpu, wramdata1), 0),
      choose(and(pc, 0x4000), u32(cpu, romdata1), u32(cpu, romdata0)),
    ),
  stack: u16(cpu, cpuFields.CPU.sp),
  interruptCycles: 20,
};
