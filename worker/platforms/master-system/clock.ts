import { cpuStatics, sites } from "../../cores/genesis-plus-gx/code.json";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import type { Clock } from "../../cores/instrumentation/description.ts";
import { during, tally } from "../../cores/instrumentation/expressions.ts";
import { cpuCycles, NARROW_LINE, vdpTiming } from "../genesis/shared-clock.ts";

const MASTER_CYCLES_A_CYCLE = 15;
/** HALT runs again and again while it waits, and takes this long each time. */
const HALT_CYCLES = 4;

const counter = cpuCycles(statics.Z80.cycles, cpuStatics.Z80.cycle_ratio, MASTER_CYCLES_A_CYCLE);

export const clock: Clock = {
  unit: "T-states",
  counter,
  tallies: [
    ...during("skipped", sites.system_frame_sms.windBack, counter),
    tally("idle", sites.z80_run.halt, HALT_CYCLES),
    ...Object.values(sites.z80Interrupts).flatMap((entry) => during("interrupt", entry, counter)),
  ],
  ...vdpTiming(statics.Z80.cycles, () => NARROW_LINE),
};
