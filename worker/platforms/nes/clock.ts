/** FCEUmm keeps no position for the beam. It gives the CPU a fixed number of dots for each part of the frame. */

import { cpuStatics, functions, sites } from "../../cores/fceumm/code.json";
import type { Clock, FrameShape, Tally } from "../../cores/instrumentation/description.ts";
import { subtract, tally, u32 } from "../../cores/instrumentation/expressions.ts";
import { constant } from "../../cores/wasm/encode.ts";
import { beamAt } from "../shared/beam.ts";

const [DOTS, HEIGHT] = [341, 240];
/** The lengths of a CPU cycle and of a dot, in the unit of `X.count`. A Dendy has the NTSC's ratio. */
const Length = { CYCLE: 48, NTSC_DOT: 16, PAL_DOT: 15 } as const;
/** The core starts a line at its first pixel, which is dot 1 on the console. */
const FIRST_DOT = 1;
const INTERRUPT_CYCLES = 7;

const counter = u32(cpuStatics.timestamp);
/** Each access by DMA takes one cycle. */
const dmaAccess = (entry: number): Tally => ({ entry, total: "stolen", add: constant(1) });

/** The line before the vertical blank, on which the core starts a frame. It is 240, or 290 on a Dendy. */
const firstLine = (heap: DataView) => heap.getUint32(cpuStatics.normal_scanlines, true);

function shape(heap: DataView): FrameShape {
  return {
    scanlines: heap.getUint32(cpuStatics.scanlines_per_frame, true) + firstLine(heap) - HEIGHT,
    dots: DOTS,
    visible: { scanlines: [0, HEIGHT - 1], dots: [FIRST_DOT, 256] },
    vblank: firstLine(heap) + 1,
  };
}

export const clock: Clock = {
  unit: "CPU cycles",
  counter,
  tallies: [
    tally("skipped", sites.FCEUI_Emulate.clearTimestamp, subtract(0, counter)),
    dmaAccess(functions.X6502_DMR),
    dmaAccess(functions.X6502_DMW),
    ...sites.X6502_Run.interrupts.map((at) => tally("interrupt", at, INTERRUPT_CYCLES)),
  ],
  shape,
  followBeam(atStart) {
    const [frame, first] = [shape(atStart), firstLine(atStart)];
    const overrun = -atStart.getInt32(cpuStatics.X.count, true);
    const dotLength = atStart.getUint8(cpuStatics.PAL) ? Length.PAL_DOT : Length.NTSC_DOT;
    // In every other frame the last line is one dot short, except while the PPU warms up.
    const isShort = atStart.getUint8(cpuStatics.kook) !== 0 && atStart.getUint8(cpuStatics.ppudead) === 0;
    const lastDot = (frame.scanlines - first) * DOTS - 1;
    return (heap) => {
      // This count leaves out the cycles that overclocking adds, during which the PPU stands still.
      const cycles = heap.getUint32(cpuStatics.sound_timestamp, true);
      const dots = FIRST_DOT + (overrun + cycles * Length.CYCLE) / dotLength;
      return beamAt(first, isShort && dots >= lastDot ? dots + 1 : dots, frame);
    };
  },
};
