/** The timing that all Genesis Plus GX's consoles share. Each CPU counts master cycles from the start of the vertical blank. */

import { videoStatics } from "../../cores/genesis-plus-gx/code.json";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import type { Clock, Expression, FrameShape } from "../../cores/instrumentation/description.ts";
import { divide, multiply, u32 } from "../../cores/instrumentation/expressions.ts";
import { beamAt } from "../shared/beam.ts";

export const CYCLES_A_LINE = 3420;
/** A CPU's `cycle_ratio` when it is not overclocked. */
const USUAL_RATIO = 2 ** 20;

/** A line starts where the V counter moves on, which is 14 or 16 pixels before the end of the row above. */
export interface LineTiming {
  dots: number;
  firstPixel: number;
  dotAt(cycle: number): number;
}

/** The line of 256 pixels. */
export const NARROW_LINE: LineTiming = { dots: 342, firstPixel: 100, dotAt: (cycle) => cycle / 10 };

/** Turns master cycles into those of a CPU, which overclocking makes shorter. */
export function cpuCycles(cycles: number, cycleRatio: number, divider: number): Expression {
  const percent = divide(100 * USUAL_RATIO, u32(cycleRatio));
  return divide(multiply(u32(cycles), percent), 100 * divider);
}

/** `cycles` is the address of the CPU's count. */
export function vdpTiming(
  cycles: number,
  lineOf: (heap: DataView) => LineTiming,
): Pick<Clock, "shape" | "followBeam"> {
  function shape(heap: DataView): FrameShape {
    const { dots, firstPixel } = lineOf(heap);
    const height = heap.getInt32(statics.viewport.h, true);
    // A border below zero is what a Game Gear's screen leaves out.
    const cropped = (border: number) => Math.max(0, -heap.getInt32(border, true));
    const [left, top] = [cropped(statics.viewport.x), cropped(statics.viewport.y)];
    return {
      scanlines: heap.getUint16(videoStatics.lines_per_frame, true),
      dots,
      visible: {
        scanlines: [top, height - top - 1],
        dots: [firstPixel + left, left > 0 ? Math.min(dots, firstPixel + 256 - left) - 1 : dots - 1],
      },
      vblank: height,
    };
  }
  return {
    shape,
    followBeam: () => (heap) => {
      const [frame, now] = [shape(heap), heap.getUint32(cycles, true)];
      const scanline = frame.vblank + Math.floor(now / CYCLES_A_LINE);
      return beamAt(scanline, lineOf(heap).dotAt(now % CYCLES_A_LINE), frame);
    },
  };
}
