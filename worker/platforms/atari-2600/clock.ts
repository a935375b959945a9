/** The game itself makes the 2600's frames. Stella starts one, at line 0, when the game switches VSYNC off. */

import type { Clock, FrameShape } from "../../cores/instrumentation/description.ts";
import { during, u32 } from "../../cores/instrumentation/expressions.ts";
import { cpuFields, cpuStatics, sites } from "../../cores/stella2014/code.json";
import { fields } from "../../cores/stella2014/layout.json";

const { Console, System, TIA } = cpuFields;
/** A dot is one colour clock. */
const [DOTS, DOTS_A_CYCLE, FIRST_PIXEL] = [228, 3, 68];

/** Every device keeps its pointer to the system in the same place. */
const system = u32(u32(u32(cpuStatics.console), Console.myTIA), fields.M6532.mySystem);
const counter = u32(system, System.myCycles);

function tiaField(heap: DataView, field: number): number {
  return heap.getInt32(
    heap.getUint32(heap.getUint32(cpuStatics.console, true) + Console.myTIA, true) + field,
    true,
  );
}

/** The number of lines is that of the last frame to end. */
function shape(heap: DataView): FrameShape {
  const top = tiaField(heap, TIA.myFrameYStart);
  const vblank = top + tiaField(heap, TIA.myFrameHeight);
  return {
    scanlines: Math.max(tiaField(heap, TIA.myScanlineCountForLastFrame), vblank + 1),
    dots: DOTS,
    visible: { scanlines: [top, vblank - 1], dots: [FIRST_PIXEL, DOTS - 1] },
    vblank,
  };
}

export const clock: Clock = {
  unit: "CPU cycles",
  counter,
  tallies: [
    ...during("skipped", sites.System_resetCycles, counter),
    ...during("idle", sites.TIA_poke.WSYNC, counter),
  ],
  shape,
  followBeam: () => (heap, now) => {
    const dots = now * DOTS_A_CYCLE - tiaField(heap, TIA.myClockWhenFrameStarted);
    return { scanline: Math.floor(dots / DOTS), dot: dots % DOTS };
  },
};
