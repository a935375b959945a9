import { cpuStatics } from "../../cores/fceumm/code.json";
import { statics } from "../../cores/fceumm/layout.json";
import type { Flow } from "../../cores/instrumentation/description.ts";
import { shiftLeft, shiftRight, u8, u32 } from "../../cores/instrumentation/expressions.ts";

export const flow: Flow = {
  // `Page` has a pointer for each 2 KB.
  bank: (pc) => u32(shiftLeft(shiftRight(pc, 11), 2), statics.Page),
  stack: u8(cpuStatics.X.S),
  interruptCycles: 7,
};
