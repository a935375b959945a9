/** A copy of what the LCD controller draws from. */

import { type Bus, readRegion } from "../../base/memory/bus.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { fromRgb565 } from "../../cores/libretro/frame-buffer.ts";
import { fields } from "../../cores/mgba/layout.json";
import type { Raster } from "../contract/raster.ts";
import type { Palette, Point } from "../contract/video-chip.ts";
import { bit, bits, paletteCutter, signed, times, wordsOf } from "../shared/scene-parts.ts";
import { boardField } from "./board.ts";

export const [WIDTH, HEIGHT] = [240, 160];

/** Offsets from $04000000. */
export const Register = {
  DISPCNT: 0x00,
  GREENSWAP: 0x02,
  DISPSTAT: 0x04,
  BG0CNT: 0x08,
  BG0HOFS: 0x10,
  BG2PA: 0x20,
  WIN0H: 0x40,
  WIN0V: 0x44,
  WININ: 0x48,
  WINOUT: 0x4a,
  MOSAIC: 0x4c,
  BLDCNT: 0x50,
  BLDALPHA: 0x52,
  BLDY: 0x54,
  IE: 0x200,
  IME: 0x208,
} as const;

/** Half of colour memory, seen as sixteen palettes for 4-bit tiles and as one for 8-bit tiles. */
interface Colours {
  small: Palette[];
  whole: Palette;
}

export interface Lcd {
  register(offset: number): number;
  /** DISPCNT */
  control: number;
  mode: number;
  /** The reference points of BG2 and BG3 when they are affine, in 256ths of a pixel. */
  origins: [Point, Point];
  vram: Uint8Array;
  oam: Uint16Array;
  backgroundColours: Colours;
  spriteColours: Colours;
}

/** mGBA leaves the lowest bit of green clear. */
export const shown = (colour: number) =>
  fromRgb565(bits(colour, 0, 5), bits(colour, 5, 5) << 1, bits(colour, 10, 5));

/** Priority 0 is in front. */
export const depthOf = (priority: number) => 4 - priority;

/** A line counts as drawn once its horizontal blank starts. The count is 0 during the vertical blank. */
function linesDrawn(core: Core): number {
  const status = core.heap.u32(boardField(core, "io") + Register.DISPSTAT);
  const line = bits(status, 16, 8);
  return line < HEIGHT ? line + bits(status, 1, 1) : 0;
}

/** A game may move the reference point in mid-frame, so it is computed backwards from the core's current position. */
function originOf(core: Core, layer: number): Point {
  const { heap } = core;
  const matrix = boardField(core, "io") + Register.BG2PA + (layer - 2) * 16;
  const lines = linesDrawn(core);
  const reached =
    heap.u32(boardField(core, "renderer")) + (fields.GBAVideoSoftwareRenderer.sx[layer - 2] ?? 0);
  const axis = (at: number) =>
    lines === 0
      ? signed(heap.u32(matrix + 8 + at), 28)
      : (heap.u32(reached + at) | 0) - lines * (heap.u32(matrix + at) >> 16);
  return { x: axis(0), y: axis(4) };
}

export const raster: Raster = {
  line: (core) => linesDrawn(core) - 1,
  asksAtPorts: true,
  dmaTarget: (bus) => bus.region("palette").bytes,
  settings({ core, bus }) {
    const io = bus.region("io").bytes;
    const isShown = (layer: number) => bits(io[0] as number, 0, 3) > 0 && bit(io[1] as number, layer);
    return [
      io.subarray(0, Register.DISPSTAT),
      io.subarray(Register.BG0CNT, Register.BLDY + 2),
      [2, 3].filter(isShown).flatMap((layer) => Object.values(originOf(core, layer))),
      bus.region("palette").bytes,
      bus.region("oam").bytes,
    ];
  },
};

export function readLcd({ core, bus }: { core: Core; bus: Bus }): Lcd {
  const registers = wordsOf(bus.region("io").bytes);
  const register = (offset: number) => registers[offset >> 1] as number;
  const cut = paletteCutter(wordsOf(bus.region("palette").bytes), shown);
  const colours = (name: string, first: number): Colours => ({
    small: times(16, (number) => cut(`${name}${number}`, number, first + number * 16, 16)),
    whole: cut(`all ${name}`, 0, first, 256),
  });
  const control = register(Register.DISPCNT);
  return {
    register,
    control,
    mode: bits(control, 0, 3),
    origins: [originOf(core, 2), originOf(core, 3)],
    vram: readRegion(bus.region("vram")),
    oam: wordsOf(bus.region("oam").bytes),
    backgroundColours: colours("bg", 0),
    spriteColours: colours("sprite", 256),
  };
}
