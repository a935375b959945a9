/** ProSystem counts MARIA's clock from the start of each line. */

import type { Clock, FrameShape } from "../../cores/instrumentation/description.ts";
import { divide, during, greater, subtract, tally, u32 } from "../../cores/instrumentation/expressions.ts";
import { mariaStatics, sites } from "../../cores/prosystem/code.json";
import { beamAt } from "../shared/beam.ts";

const { maria_displayArea, maria_scanline, maria_visibleArea, prosystem_cycles, prosystem_scanlines } =
  mariaStatics;
const frameLoop = sites.prosystem_ExecuteFrame;
/** A dot is one of MARIA's clocks. The core has 456 in a line, where the console has 454. */
const [DOTS, DOTS_A_CYCLE] = [456, 4];
const PIXELS: [number, number] = [134, 453];

const counter = divide(u32(prosystem_cycles), DOTS_A_CYCLE);
const restOfLine = greater(subtract(DOTS / DOTS_A_CYCLE, counter), 0);

function shape(heap: DataView): FrameShape {
  const line = (address: number) => heap.getUint32(address, true);
  return {
    scanlines: heap.getUint16(prosystem_scanlines, true),
    dots: DOTS,
    visible: { scanlines: [line(maria_visibleArea.top), line(maria_visibleArea.bottom)], dots: PIXELS },
    vblank: line(maria_displayArea.bottom),
  };
}

export const clock: Clock = {
  unit: "CPU cycles",
  counter,
  tallies: [
    ...during("skipped", frameLoop.nextLine, counter),
    ...frameLoop.wsync.map((at) => tally("idle", at, restOfLine)),
    ...during("stolen", frameLoop.dma, counter),
  ],
  shape,
  followBeam: () => (heap) =>
    beamAt(heap.getUint16(maria_scanline, true), heap.getUint32(prosystem_cycles, true), shape(heap)),
};
