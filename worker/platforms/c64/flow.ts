import type { Flow } from "../../cores/instrumentation/description.ts";
import { and, choose, or, shiftLeft, u8 } from "../../cores/instrumentation/expressions.ts";
import { cpuStatics } from "../../cores/vice-x64/code.json";
import { statics } from "../../cores/vice-x64/layout.json";

const banks = or(
  u8(statics.mem_config),
  or(shiftLeft(u8(statics.roml_bank), 8), shiftLeft(u8(statics.easyflash_register_00), 16)),
);

export const flow: Flow = {
  // Nothing is banked below $8000.
  bank: (pc) => choose(and(pc, 0x8000), banks, 0),
  stack: u8(cpuStatics.reg_sp),
  interruptCycles: 7,
};
