/** The state that Gambatte's PPU draws from. It catches up with the CPU only when it must. */

import type { Core } from "../../cores/libretro/core.ts";
import type { Raster } from "../contract/raster.ts";
import type { Point } from "../contract/video-chip.ts";
import { memoryDigest } from "../shared/memory-digest.ts";
import { Local } from "./instrumentation.ts";

/** Fields of `PPUPriv`, as offsets from OAM, which lies in the same object. */
const Field = {
  /** 16-bit pixels: eight background palettes of four, then eight for sprites. */
  COLOURS: 656,
  /** The cycle that it has caught up to. */
  NOW: 860,
  NEXT_LINE_AT: 2604,
  CYCLES_A_LINE: 2608,
  LY: 2610,
  LCDC: 2624,
  SCY: 2625,
  SCX: 2626,
  WY: 2627,
  WX: 2629,
  /** The window's row that was drawn last. */
  WINDOW_ROW: 2632,
  X: 2637,
  IS_CGB: 2639,
  IS_IN_DMG_MODE: 2640,
  HAS_PASSED_WY: 2641,
  /** The four shades of the original Game Boy. */
  SHADES: 2644,
} as const;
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
const OAM = 0xfe00;
const LINES = 154;
/** As parts of a line's 456 dots. */
const [DRAWING_STARTS, MID_SCREEN] = [84 / 456, 172 / 456];

export interface PpuState {
  lcdc: number;
  isColour: boolean;
  scroll: Point;
  /** Where its top left corner falls on the screen. */
  window: Point;
  colours: Uint16Array;
  /** What a display that is off shows. */
  blank: number;
}

/** Looking it up is slow, and it never moves. */
const bases = new WeakMap<Core, number>();
function baseOf(core: Core): number {
  const base = bases.get(core) ?? core.mapped(OAM).byteOffset;
  bases.set(core, base);
  return base;
}

/** How far a cycle is past the start of line LY, in lines. */
function linesPast({ heap }: Core, base: number, cycle: number): number {
  return (
    1 + (cycle - heap.u32(base + Field.NEXT_LINE_AT)) / heap.view.getUint16(base + Field.CYCLES_A_LINE, true)
  );
}

/** The window counts its own rows, so one that is hidden for some lines goes on where it left off. */
function windowTop(core: Core, base: number): number {
  const byte = (field: number) => core.heap.u8(base + field);
  const [ly, wy] = [byte(Field.LY), byte(Field.WY)];
  const nextRow = (byte(Field.WINDOW_ROW) + 1) & 0xff;
  if (ly >= HEIGHT) return ly === HEIGHT && nextRow > 0 ? HEIGHT - nextRow : wy;
  if (!byte(Field.HAS_PASSED_WY)) return wy < ly ? HEIGHT : wy;
  const isDrawing = linesPast(core, base, core.heap.u32(base + Field.NOW)) >= DRAWING_STARTS;
  const nextLine = isDrawing && byte(Field.X) > byte(Field.WX) ? ly + 1 : ly;
  return nextLine - nextRow;
}

export function readPpu(core: Core): PpuState {
  const { heap } = core;
  const base = baseOf(core);
  const byte = (field: number) => heap.u8(base + field);
  return {
    lcdc: byte(Field.LCDC),
    isColour: byte(Field.IS_CGB) !== 0 && byte(Field.IS_IN_DMG_MODE) === 0,
    scroll: { x: byte(Field.SCX), y: byte(Field.SCY) },
    window: { x: byte(Field.WX) - 7, y: windowTop(core, base) },
    colours: new Uint16Array(heap.span(base + Field.COLOURS, 128).slice().buffer),
    blank: byte(Field.IS_CGB) ? 0xffdf : heap.view.getUint16(base + Field.SHADES, true),
  };
}

export const raster: Raster = {
  line(core, cpu) {
    const base = baseOf(core);
    if (!(core.heap.u8(base + Field.LCDC) & Lcdc.DISPLAY)) return -1;
    const past = linesPast(core, base, cpu.local(Local.CYCLES) >>> 0);
    return Math.floor(core.heap.u8(base + Field.LY) + past - MID_SCREEN) % LINES;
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
