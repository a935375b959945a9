/** Handy counts ticks of the 16 MHz clock. The game times the display itself, by two of Mikey's timers that count down. */

import { cpuFields, cpuStatics, sites } from "../../cores/handy/code.json";
import { fields, statics } from "../../cores/handy/layout.json";
import type { Clock, FrameShape } from "../../cores/instrumentation/description.ts";
import {
  choose,
  during,
  greater,
  lesser,
  subtract,
  tally,
  u32,
} from "../../cores/instrumentation/expressions.ts";
import { beamAt } from "../shared/beam.ts";

const { CMikie } = cpuFields;
const [HEIGHT, BLANK_LINES] = [102, 3];
/** A timer's fastest rate is one count in 2 to this power ticks, which is a microsecond. */
const MICROSECOND_BITS = 4;

const counter = u32(cpuStatics.gSystemCycleCount);
/** The core skips a sleep up to its next event. Suzy has the bus until the time at which the CPU is to wake. */
const sleep = subtract(u32(cpuStatics.gNextTimerEvent), counter);
const wakeUp = u32(cpuStatics.gCPUWakeupTime);
const drawing = lesser(sleep, choose(wakeUp, greater(subtract(wakeUp, counter), 0), 0));

function mikeyOf(heap: DataView): (field: number) => number {
  const mikey = heap.getUint32(heap.getUint32(statics.lynx, true) + fields.CSystem.mMikie, true);
  return (field) => heap.getInt32(mikey + field, true);
}

/** A dot is one count of timer 0. */
function shape(heap: DataView): FrameShape {
  const mikey = mikeyOf(heap);
  const [scanlines, dots] = [mikey(CMikie.mTIM_2_BKUP) + 1, mikey(fields.CMikie.mTIM_0_BKUP) + 1];
  const vblank = Math.max(1, scanlines - BLANK_LINES);
  return {
    scanlines,
    dots,
    visible: { scanlines: [0, Math.min(HEIGHT, vblank) - 1], dots: [0, dots - 1] },
    vblank,
  };
}

export const clock: Clock = {
  unit: "ticks",
  counter,
  tallies: [
    ...during("skipped", sites.CMikie_Update.windBack, counter),
    ...during("stolen", sites.CMikie_Update.displayDma, counter),
    tally("stolen", sites.CSystem_Update.sleep, drawing),
    tally("idle", sites.CSystem_Update.sleep, subtract(sleep, drawing)),
  ],
  shape,
  followBeam: () => (heap, now) => {
    const [mikey, frame] = [mikeyOf(heap), shape(heap)];
    if (!mikey(CMikie.mTIM_0_ENABLE_COUNT) || !mikey(CMikie.mTIM_2_ENABLE_COUNT)) return undefined;
    const uncounted =
      (now - mikey(CMikie.mTIM_0_LAST_COUNT)) >> (MICROSECOND_BITS + mikey(CMikie.mTIM_0_LINKING));
    const dots = frame.dots - 1 - mikey(CMikie.mTIM_0_CURRENT) + uncounted;
    return beamAt(frame.vblank - 1 - mikey(CMikie.mTIM_2_CURRENT), dots, frame);
  },
};
