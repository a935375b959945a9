import type { Flow } from "../../cores/instrumentation/description.ts";
import { local, u32 } from "../../cores/instrumentation/expressions.ts";
import { CORE } from "./registers.ts";

export const flow: Flow = {
  stack: u32(local(CORE), 4 * 13),
  link: u32(local(CORE), 4 * 14),
  // The CPU fills its pipeline from the BIOS, which has no wait states.
  interruptCycles: 2,
};
