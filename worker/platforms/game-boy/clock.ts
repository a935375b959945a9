/** Gambatte counts the CPU's own clock, which a Game Boy Color can run at twice the speed of the dots. */

import { sites } from "../../cores/gambatte/code.json";
import { fields, processLocals, statics } from "../../cores/gambatte/layout.json";
import type { Clock, FrameShape } from "../../cores/instrumentation/description.ts";
import { during, local, tally, u32 } from "../../cores/instrumentation/expressions.ts";
import { beamAt } from "../shared/beam.ts";
import { HEIGHT, Lcdc, LINES, WIDTH } from "./video-state.ts";

/** Mode 3 starts at dot 80, and takes at least 12 more to give its first pixel. */
const FIRST_PIXEL = 92;
const SHAPE: FrameShape = {
  scanlines: LINES,
  dots: 456,
  visible: { scanlines: [0, HEIGHT - 1], dots: [FIRST_PIXEL, FIRST_PIXEL + WIDTH - 1] },
  vblank: HEIGHT,
};
/** The parameter of `Memory::event` that has the time. */
const EVENT_CYCLE = 1;
const INTERRUPT_CYCLES = 20;

const counter = u32(u32(statics.gb), fields.CPU.cycleCounter);

export const clock: Clock = {
  unit: "T-cycles",
  counter,
  tallies: [
    ...during("skipped", sites.runFor.resetCounters, counter),
    ...Object.values(sites.waits).flatMap((wait) => during("idle", wait, local(processLocals.cycleCounter))),
    ...during("stolen", sites.event.hdma, local(EVENT_CYCLE)),
    tally("interrupt", sites.event.interrupt, INTERRUPT_CYCLES),
  ],
  shape: () => SHAPE,
  followBeam: () => (heap, now) => {
    const lcd = heap.getUint32(statics.gb, true) + fields.Memory.lcd;
    if (!(heap.getUint8(lcd + fields.LCD.lcdc) & Lcdc.DISPLAY)) return undefined;
    // The core keeps the last line that it has drawn, and the time at which that ends.
    const { ly, time, lineTime } = fields.LCD.lyCounter;
    const sinceEnd = (now - heap.getInt32(lcd + time, true)) | 0;
    const dots = (sinceEnd * SHAPE.dots) / heap.getUint16(lcd + lineTime, true);
    return beamAt(heap.getUint8(lcd + ly) + 1, dots, SHAPE);
  },
};
