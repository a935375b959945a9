/** Snes9x counts master cycles from the start of each line. One cycle of the CPU takes 6, 8 or 12 of them. */

import type { Clock, Expression, FrameShape } from "../../cores/instrumentation/description.ts";
import {
  add,
  and,
  choose,
  during,
  multiply,
  subtract,
  tally,
  u8,
  u32,
} from "../../cores/instrumentation/expressions.ts";
import { cpuStatics, sites } from "../../cores/snes9x/code.json";
import { statics } from "../../cores/snes9x/layout.json";

const { CPU, PPU, Settings, Timings } = cpuStatics;
const events = sites.S9xDoHEventProcessing;
const [CYCLES_A_DOT, CYCLES_A_LINE] = [4, 1364];
/** Two dots of a whole line take two more cycles than the rest. These are the cycles at which the core skips them. */
const LONG_DOTS = [1292, 1310];
const FIRST_PIXEL = 22;
/** The CPU stands still for this long in each line, while work RAM is refreshed. */
const REFRESH_CYCLES = 40;

const counter = u32(CPU.Cycles);
const lineLength = u32(Timings.H_Max);
const fetch = u32(CPU.MemSpeed);
/** An interrupt takes a fetch, an idle cycle, four pushes and the vector's two bytes. In emulation mode it pushes three. */
const interrupt = add(
  add(fetch, u32(Settings.OneClockCycle)),
  multiply(subtract(6, and(u8(cpuStatics.Registers.P + 1), 1)), u32(Settings.OneSlowClockCycle)),
);
/** A DMA is timed from end to end, which takes in the events of the lines that it runs through. */
const outsideDma = (cycles: Expression | number) => choose(u8(statics.CPU.InDMA), 0, cycles);

function shape(heap: DataView): FrameShape {
  const height = heap.getUint16(PPU.ScreenHeight, true);
  return {
    scanlines: heap.getUint32(Timings.V_Max, true),
    dots: 340,
    visible: { scanlines: [1, height], dots: [FIRST_PIXEL, FIRST_PIXEL + 255] },
    vblank: height + 1,
  };
}

export const clock: Clock = {
  unit: "master cycles",
  counter,
  tallies: [
    tally("skipped", events.nextLine, subtract(0, lineLength)),
    // Both instructions run again and again while they wait.
    tally("idle", sites.waits.WAI, add(fetch, u32(Settings.OneClockCycle))),
    tally("idle", sites.waits.STP, fetch),
    tally("stolen", sites.S9xSetCPU.dmaSync, u32(Timings.DMACPUSync)),
    ...during("stolen", sites.S9xDoDMA, counter),
    tally("stolen", events.nextLine, choose(u8(statics.CPU.InDMA), lineLength, 0)),
    tally("stolen", events.refresh, outsideDma(REFRESH_CYCLES)),
    ...during("stolen", events.hdma, outsideDma(counter)),
    ...during("stolen", events.hdmaStart, outsideDma(counter)),
    ...sites.S9xMainLoop.interrupts.map((at) => tally("interrupt", at, interrupt)),
  ],
  shape,
  followBeam: () => (heap, now) => {
    const length = heap.getUint32(Timings.H_Max, true);
    // The core starts a line only once an access has run into it.
    const scanline = heap.getUint32(CPU.V_Counter, true) + Math.floor(now / length);
    const cycles = now % length;
    const longDots = length === CYCLES_A_LINE ? LONG_DOTS.filter((start) => cycles >= start).length : 0;
    return {
      scanline: scanline % heap.getUint32(Timings.V_Max, true),
      dot: Math.floor((cycles - 2 * longDots) / CYCLES_A_DOT),
    };
  },
};
