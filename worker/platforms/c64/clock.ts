/** VICE works out where the beam is from the CPU's count of cycles, so a dot here is one cycle, or eight pixels. */

import type { Beam, Clock, FrameShape } from "../../cores/instrumentation/description.ts";
import { during, tally, u32 } from "../../cores/instrumentation/expressions.ts";
import { cpuStatics, sites } from "../../cores/vice-x64/code.json";
import { beamAt } from "../shared/beam.ts";

/** The picture is taken to be the 25 rows and 40 columns inside the border. */
const VISIBLE: FrameShape["visible"] = { scanlines: [51, 250], dots: [16, 55] };
const INTERRUPT_CYCLES = 7;

/** These are the low 32 of the count's 64 bits. */
const counter = u32(cpuStatics.maincpu_clk);

const shape = (heap: DataView): FrameShape => ({
  scanlines: heap.getUint32(cpuStatics.vicii.screen_height, true),
  dots: heap.getUint32(cpuStatics.vicii.cycles_per_line, true),
  visible: VISIBLE,
  vblank: VISIBLE.scanlines[1] + 1,
});

export function beamOf(heap: DataView): Beam {
  return beamAt(0, Number(heap.getBigUint64(cpuStatics.maincpu_clk, true)), shape(heap));
}

export const clock: Clock = {
  unit: "CPU cycles",
  counter,
  tallies: [
    ...Object.values(sites.cpu_reset).flatMap((reset) => during("skipped", reset, counter)),
    // The VIC-II takes the bus on bad lines and for sprites.
    ...during("stolen", sites.dma_maincpu_steal_cycles, counter),
    tally("interrupt", sites.maincpu_mainloop.interrupt, INTERRUPT_CYCLES),
  ],
  shape,
  followBeam: () => beamOf,
};
