import { cpuStatics } from "../../cores/genesis-plus-gx/code.json";
import { sizes, statics } from "../../cores/genesis-plus-gx/layout.json";
import type { Flow } from "../../cores/instrumentation/description.ts";
import { add, choose, multiply, shiftRight, u32 } from "../../cores/instrumentation/expressions.ts";

const { dar, s_flag, isp, usp } = cpuStatics.m68k;

export const flow: Flow = {
  bank: (pc) => u32(multiply(shiftRight(pc, 16), sizes.cpu_memory_map), statics.m68k.memory_map),
  // One stack pointer is in A7, and the other in its own field.
  stack: add(u32(dar + 15 * 4), choose(u32(s_flag), u32(usp), u32(isp))),
  // The 68000 takes 44, and waits at least 6 more for the slow clock by which it is acknowledged.
  interruptCycles: 50,
};
