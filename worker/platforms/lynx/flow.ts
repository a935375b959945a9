import { cpuFields } from "../../cores/handy/code.json";
import type { Flow } from "../../cores/instrumentation/description.ts";
import { local, u8 } from "../../cores/instrumentation/expressions.ts";

export const flow: Flow = {
  // The first parameter of `C65C02::Update` is the CPU.
  stack: u8(local(0), cpuFields.C65C02.mSP),
  // The core enters a handler in no time.
  interruptCycles: 0,
};
