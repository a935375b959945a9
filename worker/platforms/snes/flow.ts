import type { Flow } from "../../cores/instrumentation/description.ts";
import { and, shiftLeft, shiftRight, u8, u16, u32, xor } from "../../cores/instrumentation/expressions.ts";
import { cpuStatics } from "../../cores/snes9x/code.json";
import { statics } from "../../cores/snes9x/layout.json";

/** The flags M and X, which set the lengths of instructions. */
const WIDTHS = 0x30;

export const flow: Flow = {
  // `Memory.Map` has a pointer for each 4 KB, and none reaches the top two bits.
  bank: (pc) =>
    xor(
      u32(shiftLeft(shiftRight(pc, 12), 2), statics.Memory.Map),
      shiftLeft(and(u8(cpuStatics.Registers.P), WIDTHS), 26),
    ),
  stack: u16(cpuStatics.Registers.S),
  // In native mode from slow ROM, seven accesses take 8 master cycles each, and one internal cycle takes 6.
  interruptCycles: 62,
};
