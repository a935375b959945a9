import { cpuStatics, sites } from "../../cores/genesis-plus-gx/code.json";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import type { Clock } from "../../cores/instrumentation/description.ts";
import { during } from "../../cores/instrumentation/expressions.ts";
import { cpuCycles, type LineTiming, NARROW_LINE, vdpTiming } from "./shared-clock.ts";

const MASTER_CYCLES_A_CYCLE = 7;
const [MODE_4, FORTY_CELLS] = [12, 0x01];
/** In the line of 320 pixels a dot takes 8 master cycles, but for these dots of the horizontal sync, which take longer. */
const Sync = { START: 312, END: 625, FIRST_DOT: 39, DOTS: 32, EXTRA_CYCLES: 60 } as const;

const WIDE_LINE: LineTiming = {
  dots: 420,
  firstPixel: 116,
  dotAt(cycle) {
    if (cycle < Sync.START) return cycle / 8;
    const inSync = Sync.FIRST_DOT + ((cycle - Sync.START) * Sync.DOTS) / (Sync.END - Sync.START);
    return cycle < Sync.END ? inSync : Math.max(Sync.FIRST_DOT + Sync.DOTS, (cycle - Sync.EXTRA_CYCLES) / 8);
  },
};

const counter = cpuCycles(statics.m68k.cycles, cpuStatics.m68k.cycle_ratio, MASTER_CYCLES_A_CYCLE);

export const clock: Clock = {
  unit: "CPU cycles",
  counter,
  tallies: [
    ...during("skipped", sites.system_frame_gen.windBack, counter),
    ...Object.values(sites.m68kWaits).flatMap((wait) => during("idle", wait, counter)),
    ...Object.values(sites.m68kStalls).flatMap((stall) => during("stolen", stall, counter)),
    ...during("interrupt", sites.m68ki_exception_interrupt, counter),
  ],
  ...vdpTiming(statics.m68k.cycles, (heap) =>
    heap.getUint8(statics.reg + MODE_4) & FORTY_CELLS ? WIDE_LINE : NARROW_LINE,
  ),
};
