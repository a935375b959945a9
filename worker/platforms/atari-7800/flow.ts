import type { Flow } from "../../cores/instrumentation/description.ts";
import { u8 } from "../../cores/instrumentation/expressions.ts";
import { cpuStatics } from "../../cores/prosystem/code.json";
import { statics } from "../../cores/prosystem/layout.json";

export const flow: Flow = {
  bank: () => u8(statics.cartridge_bank),
  stack: u8(cpuStatics.sally_s),
  interruptCycles: 7,
};
