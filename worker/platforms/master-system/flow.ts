import { cpuStatics } from "../../cores/genesis-plus-gx/code.json";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import type { Flow } from "../../cores/instrumentation/description.ts";
import { shiftLeft, shiftRight, u16, u32 } from "../../cores/instrumentation/expressions.ts";

export const flow: Flow = {
  // `z80_readmap` has a pointer for each 1 KB.
  bank: (pc) => u32(shiftLeft(shiftRight(pc, 10), 2), statics.z80_readmap),
  stack: u16(cpuStatics.Z80.sp),
  interruptCycles: 13,
};
