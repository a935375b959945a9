import type { Flow } from "../../cores/instrumentation/description.ts";
import { or, shiftLeft, shiftRight, u8 } from "../../cores/instrumentation/expressions.ts";
import { cpuStatics } from "../../cores/mednafen-pce/code.json";
import { statics } from "../../cores/mednafen-pce/layout.json";

export const flow: Flow = {
  // Each MPR maps 8 KB.
  bank: (pc) => or(u8(shiftRight(pc, 13), statics.HuCPU.MPR), shiftLeft(u8(statics.HuCSF2Latch), 8)),
  stack: u8(cpuStatics.HuCPU.S),
  interruptCycles: 8,
};
