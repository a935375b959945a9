/** mGBA's time is that of its last event, plus the cycles that the CPU has run since. */

import type { Clock, FrameShape } from "../../cores/instrumentation/description.ts";
import { add, during, local, subtract, tally, u32 } from "../../cores/instrumentation/expressions.ts";
import { cpuFields, cpuStatics, locals, sites } from "../../cores/mgba/code.json";
import { fields } from "../../cores/mgba/layout.json";
import { beamAt } from "../shared/beam.ts";
import { HEIGHT, Register, WIDTH } from "./video-state.ts";

const { ARMCore, GBA, GBAVideo, mCore, mTiming, mTimingEvent } = cpuFields;
const SHAPE: FrameShape = {
  scanlines: 228,
  dots: 308,
  visible: { scanlines: [0, HEIGHT - 1], dots: [0, WIDTH - 1] },
  vblank: HEIGHT,
};
const CYCLES_A_DOT = 4;
/** The cycles of a line at which the core sets DISPSTAT's flag for the horizontal blank, and clears it. */
const [HBLANK_START, LINE_END] = [1008, 1232];
const IN_HBLANK = 0x02;
const VIDEO = fields.GBA.renderer - GBAVideo.renderer;

const board = u32(u32(cpuStatics.core), mCore.board);
const counter = add(
  u32(board, GBA.timing + mTiming.masterCycles),
  u32(u32(board, fields.GBA.cpu), ARMCore.cycles),
);
const { ticked, run } = locals.GBAProcessEvents;

export const clock: Clock = {
  unit: "CPU cycles",
  counter,
  tallies: [
    ...during("idle", sites.GBAProcessEvents.halted, counter),
    // While DMA blocks the CPU, time moves on to each event in turn, and further than the CPU has run.
    tally("stolen", sites.GBAProcessEvents.tick, subtract(local(ticked), local(run))),
    ...during("stolen", sites.GBAProcessEvents.blocked, counter),
    ...during("interrupt", sites.ARMRaiseIRQ, counter),
  ],
  shape: () => SHAPE,
  followBeam: () => (heap, now) => {
    const gba = heap.getUint32(heap.getUint32(cpuStatics.core, true) + mCore.board, true);
    const isBlank = heap.getUint8(gba + fields.GBA.io + Register.DISPSTAT) & IN_HBLANK;
    const untilEvent = (heap.getInt32(gba + VIDEO + GBAVideo.event + mTimingEvent.when, true) - now) | 0;
    const cycles = (isBlank ? LINE_END : HBLANK_START) - untilEvent;
    return beamAt(heap.getInt32(gba + VIDEO + GBAVideo.vcount, true), cycles / CYCLES_A_DOT, SHAPE);
  },
};
