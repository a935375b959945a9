/** A copy of what the VDP draws from. */

import { type Bus, readRegion } from "../../base/memory/bus.ts";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import { fromRgb565 } from "../../cores/libretro/frame-buffer.ts";
import type { Raster } from "../contract/raster.ts";
import type { Palette, Placement, RegionOffset, TileSet } from "../contract/video-chip.ts";
import { bit, bits, heapOf, inVram, paletteCutter, times, wordsOf } from "../shared/scene-parts.ts";

export const Register = {
  MODE_1: 0,
  MODE_2: 1,
  PLANE_A: 2,
  WINDOW: 3,
  PLANE_B: 4,
  SPRITES: 5,
  BACKDROP: 7,
  MODE_3: 11,
  MODE_4: 12,
  LINE_SCROLL: 13,
  PLANE_SIZE: 16,
  WINDOW_X: 17,
  WINDOW_Y: 18,
} as const;

/** The depths without the priority bit. Anything with that bit is in front of all three. */
export const Depth = { B: 1, A: 2, SPRITES: 3 } as const;

const SPRITE_CACHE_BYTES = 0x400;
/** The master clock cycles from a line's interrupt to its first pixel. */
const BLANK_CYCLES = 860;

export interface Vdp {
  register(number: number): number;
  /** Reads a word of video memory at an even offset. */
  word(offset: number): number;
  vsram: Uint16Array;
  /** The VDP's own copy of the sprite table, from which it takes each sprite's y, size and link. */
  spriteCache: Uint16Array;
  width: number;
  height: number;
  isWide: boolean;
  /** In interlace mode 2, tiles have 16 rows, and the picture shows every other one, from `field`. */
  rowsALine: number;
  field: number;
  /** The first column that is not blanked. */
  left: number;
  palettes: Palette[];
  set: TileSet;
}

/** The core has 16 levels of red (channel 0), green and blue. */
export function fromLevels(levelOf: (channel: number) => number): number {
  const widened = (channel: number, width: number) => (levelOf(channel) * 0x11) >> (8 - width);
  return fromRgb565(widened(0, 5), widened(1, 6), widened(2, 5));
}

const shown = (colour: number) => fromLevels((channel) => bits(colour, channel * 4, 4));

/** Converts the core's BBBGGGRRR to the $0BGR that the game wrote. */
const unpack = (colour: number) =>
  (bits(colour, 0, 3) << 1) | (bits(colour, 3, 3) << 5) | (bits(colour, 6, 3) << 9);

export function readVdp(bus: Bus): Vdp {
  const heap = heapOf(bus);
  const registers = readRegion(bus.region("vdp"));
  const register = (number: number) => registers[number] as number;
  const words = wordsOf(bus.region("vram").bytes);
  const bytes = readRegion(bus.region("vram"));
  const isWide = bit(register(Register.MODE_4), 0);
  const isDoubled = bits(register(Register.MODE_4), 1, 2) === 3;
  // Without this bit, only the lowest bit of each colour channel reaches the screen.
  const mask = bit(register(Register.MODE_1), 2) ? 0xeee : 0x222;
  const cut = paletteCutter(wordsOf(bus.region("palette").bytes).map(unpack), (colour) =>
    shown(colour & mask),
  );
  const palettes = times(4, (number) => cut(`pal${number}`, number, number * 16, 16));
  const format = isDoubled ? "genesisInterlaced" : "genesis";
  return {
    register,
    word: (offset) => words[(offset & 0xffff) >> 1] as number,
    vsram: wordsOf(bus.region("vsram").bytes),
    spriteCache: wordsOf(new Uint8Array(heap.buffer, statics.sat, SPRITE_CACHE_BYTES)),
    width: isWide ? 320 : 256,
    height: !bit(register(Register.MODE_2), 2) ? 192 : bit(register(Register.MODE_2), 3) ? 240 : 224,
    isWide,
    rowsALine: isDoubled ? 2 : 1,
    field: isDoubled ? heap.getUint8(statics.odd_frame) : 0,
    left: bit(register(Register.MODE_1), 5) ? 8 : 0,
    palettes,
    set: { name: "vram", format, bytes, place: inVram(0), palette: palettes[0] as Palette },
  };
}

export const raster: Raster = {
  line: ({ heap }) => heap.u32(statics.v_counter) & 0xffff,
  recolours: ({ heap }) => heap.u32(statics.m68k.cycles) - heap.u32(statics.mcycles_vdp) <= BLANK_CYCLES,
  settings({ core, bus }) {
    const registers = bus.region("vdp").bytes;
    const table = bits(registers[Register.LINE_SCROLL] as number, 0, 6) << 10;
    return [
      registers.subarray(0, Register.LINE_SCROLL + 1),
      registers.subarray(Register.PLANE_SIZE, Register.WINDOW_Y + 1),
      bus.region("vram").bytes.subarray(table, table + 4),
      bus.region("vsram").bytes,
      bus.region("palette").bytes,
      core.heap.span(statics.sat, SPRITE_CACHE_BYTES),
    ];
  },
};

export const tileCount = ({ rowsALine }: Vdp) => 2048 / rowsALine;

/** Cells and sprites use the same word, which holds a priority, a palette, two flips and a tile. */
export function placementOf(vdp: Vdp, entry: number, depth: number, place: RegionOffset): Placement {
  return {
    set: vdp.set,
    tile: entry % tileCount(vdp),
    flipX: bit(entry, 11),
    flipY: bit(entry, 12),
    palette: vdp.palettes[bits(entry, 13, 2)] as Palette,
    priority: entry >> 15,
    depth: depth + (entry >> 15) * Depth.SPRITES,
    place,
  };
}
