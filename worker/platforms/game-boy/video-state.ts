/** The state that Gambatte's PPU draws from. The PPU is updated lazily, so it can lag behind the CPU. */

import { fields, processLocals } from "../../cores/gambatte/layout.json";
import type { Core } from "../../cores/libretro/core.ts";
import type { Raster } from "../contract/raster.ts";
import type { Point } from "../contract/video-chip.ts";
import { memoryDigest, wordsOf } from "../shared/scene-parts.ts";
import { lcdOf } from "./memory.ts";

export const Lcdc = {
  BACKGROUND: 0x01,
  SPRITES: 0x02,
  TALL_SPRITES: 0x04,
  BACKGROUND_MAP: 0x08,
  UNSIGNED_TILES: 0x10,
  WINDOW: 0x20,
  WINDOW_MAP: 0x40,
  DISPLAY: 0x80,
} as const;
export const [WIDTH, HEIGHT] = [160, 144];
export const LINES = 154;
/** These are fractions of a line's 456 dots. */
const [DRAWING_STARTS, MID_SCREEN] = [84 / 456, 172 / 456];

export interface PpuState {
  lcdc: number;
  isColour: boolean;
  scroll: Point;
  /** Where its top left corner falls on the screen. */
  window: Point;
  colours: Uint16Array;
  /** The colour shown while the display is off. */
  blank: number;
}

/** Returns how far a cycle is past the start of line LY, in lines. */
function linesPast({ heap }: Core, base: number, cycle: number): number {
  return (
    1 +
    (cycle - heap.u32(base + fields.LCD.lyCounter.time)) /
      heap.view.getUint16(base + fields.LCD.lyCounter.lineTime, true)
  );
}

/** The window counts its own rows, so one that is hidden for some lines goes on where it left off. */
function windowTop(core: Core, base: number): number {
  const byte = (field: number) => core.heap.u8(base + field);
  const [ly, wy] = [byte(fields.LCD.lyCounter.ly), byte(fields.LCD.wy)];
  const nextRow = (byte(fields.LCD.winYPos) + 1) & 0xff;
  if (ly >= HEIGHT) return ly === HEIGHT && nextRow > 0 ? HEIGHT - nextRow : wy;
  if (!byte(fields.LCD.weMaster)) return wy < ly ? HEIGHT : wy;
  const isDrawing = linesPast(core, base, core.heap.u32(base + fields.LCD.now)) >= DRAWING_STARTS;
  const nextLine = isDrawing && byte(fields.LCD.xpos) > byte(fields.LCD.wx) ? ly + 1 : ly;
  return nextLine - nextRow;
}

export function readPpu(core: Core): PpuState {
  const { heap } = core;
  const base = lcdOf(core);
  const byte = (field: number) => heap.u8(base + field);
  return {
    lcdc: byte(fields.LCD.lcdc),
    isColour: byte(fields.LCD.cgb) !== 0 && byte(fields.LCD.dmgMode) === 0,
    scroll: { x: byte(fields.LCD.scx), y: byte(fields.LCD.scy) },
    window: { x: byte(fields.LCD.wx) - 7, y: windowTop(core, base) },
    colours: wordsOf(heap.span(base, 128)),
    blank: byte(fields.LCD.cgb) ? 0xffdf : heap.view.getUint16(base + fields.LCD.dmgColorsRgb32, true),
  };
}

export const raster: Raster = {
  line(core, cpu) {
    const base = lcdOf(core);
    if (!(core.heap.u8(base + fields.LCD.lcdc) & Lcdc.DISPLAY)) return -1;
    const past = linesPast(core, base, cpu.local(processLocals.cycleCounter) >>> 0);
    return Math.floor(core.heap.u8(base + fields.LCD.lyCounter.ly) + past - MID_SCREEN) % LINES;
  },
  settings({ core, bus }) {
    const { lcdc, scroll, window, colours } = readPpu(core);
    const corner = lcdc & Lcdc.WINDOW && window.x < WIDTH ? [window.x, window.y] : [];
    return [
      [lcdc, scroll.x, scroll.y, ...corner],
      colours,
      bus.region("oam").bytes,
      memoryDigest(bus.region("vram").bytes),
    ];
  },
};
