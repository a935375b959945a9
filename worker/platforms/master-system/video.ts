/** The VDP of the Master System and the Game Gear in mode 4, as Genesis Plus GX keeps it. */

import { viewOf } from "../../base/bytes.ts";
import type { Bus } from "../../base/memory/bus.ts";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import type { Heap } from "../../cores/libretro/heap.ts";
import type { Palette, Point, Scene, Sprite, TileLayer, TileSet, VideoChip } from "../contract/video-chip.ts";
import { CYCLES_A_LINE } from "../genesis/shared-clock.ts";
import {
  fromPixel,
  inVram,
  lineLimit,
  memoryDigest,
  paletteCutter,
  scrollsBy,
  times,
  wordsOf,
} from "../shared/scene-parts.ts";

const Model = { FIRST_MASTER_SYSTEM: 0x20, GAME_GEAR: 0x40 } as const;
const Register = {
  MODE_1: 0,
  MODE_2: 1,
  MAP: 2,
  SPRITES: 5,
  SPRITE_TILES: 6,
  BORDER: 7,
  SCROLL_X: 8,
} as const;
const Mode1 = {
  MODE_4: 0x04,
  SHIFT_SPRITES: 0x08,
  BLANK_LEFT: 0x20,
  LOCK_TOP: 0x40,
  LOCK_RIGHT: 0x80,
} as const;
const Mode2 = { ZOOM: 0x01, TALL_SPRITES: 0x02, DISPLAY: 0x40 } as const;
const Cell = { TILE: 0x1ff, FLIP_X: 0x200, FLIP_Y: 0x400, PALETTE: 0x800, PRIORITY: 0x1000 } as const;
const Depth = { MAP: 1, SPRITE: 2, MAP_IN_FRONT: 3 } as const;
const [WIDTH, USUAL_LINES] = [256, 192];
const [LOCKED_LINES, LOCKED_FROM] = [16, 192];
/** The lines in an NTSC frame and in a PAL frame. */
const LINES_A_FRAME = [262, 313];
const END_OF_SPRITES = 0xd0;
const SPRITES_A_LINE = 8;

interface Parts {
  register(number: number): number;
  /** Where the display's corner is in the picture. */
  origin: Point;
  lines: number;
  set: TileSet;
  palettes: Palette[];
  /** Whether a pixel of the picture is on the display, and not blanked. */
  isShown(x: number, y: number): boolean;
}

function readPalettes(bus: Bus, isGameGear: boolean): Palette[] {
  const raw = wordsOf(bus.region("palette").bytes).map((colour) => colour & (isGameGear ? 0xfff : 0x3f));
  const level = (value: number, at: number) =>
    isGameGear ? (value >> (at * 4)) & 15 : ((value >> (at * 2)) & 3) * 5;
  const shown = (value: number) => {
    const [red, green, blue] = [level(value, 0), level(value, 1), level(value, 2)];
    return fromPixel(
      (red << 12) | ((red >> 3) << 11) | (green << 7) | ((green >> 2) << 5) | (blue << 1) | (blue >> 3),
    );
  };
  const cut = paletteCutter(raw, shown);
  return [cut("bg0", 0, 0, 16), cut("sprite0", 1, 16, 16)];
}

function readBackground(heap: Heap, { register, origin, lines, set, palettes, isShown }: Parts): TileLayer {
  const vram = viewOf(set.bytes);
  const mode = register(Register.MODE_1);
  const isTall = lines > USUAL_LINES;
  const start = isTall
    ? ((register(Register.MAP) & 0x0c) << 10) | 0x700
    : (register(Register.MAP) & 0x0e) << 10;
  const height = isTall ? 256 : 224;
  const [shift, down] = [register(Register.SCROLL_X), heap.view.getUint16(statics.vscroll, true)];
  return {
    kind: "tiles",
    name: "bg",
    enabled: true,
    width: WIDTH,
    height,
    cellWidth: 8,
    cellHeight: 8,
    place: inVram(start),
    scroll: { x: (-shift - origin.x) & 0xff, y: (down - origin.y + height) % height },
    scrollsBy: scrollsBy((mode & Mode1.LOCK_TOP) !== 0, (mode & Mode1.LOCK_RIGHT) !== 0),
    drawsColourZero: true,
    pointAt(pictureX, pictureY) {
      const [x, y] = [pictureX - origin.x, pictureY - origin.y];
      const moved = mode & Mode1.LOCK_TOP && y < LOCKED_LINES ? 0 : shift;
      // No tile is fetched for the pixels that a fine scroll uncovers.
      if (!isShown(pictureX, pictureY) || x < moved % 8) return undefined;
      return { x: x - moved, y: mode & Mode1.LOCK_RIGHT && x >= LOCKED_FROM + (moved % 8) ? y : y + down };
    },
    cell(column, row) {
      const offset = start + (row * 32 + column) * 2;
      const word = vram.getUint16(offset, true);
      return {
        set,
        tile: word & Cell.TILE,
        palette: palettes[word & Cell.PALETTE ? 1 : 0] as Palette,
        flipX: (word & Cell.FLIP_X) !== 0,
        flipY: (word & Cell.FLIP_Y) !== 0,
        priority: word & Cell.PRIORITY ? 1 : 0,
        depth: word & Cell.PRIORITY ? Depth.MAP_IN_FRONT : Depth.MAP,
        place: inVram(offset),
      };
    },
  };
}

function readSprites({ register, origin, lines, set, palettes }: Parts): Sprite[] {
  const table = set.bytes.subarray((register(Register.SPRITES) & 0x7e) << 7);
  const isTall = register(Register.MODE_2) & Mode2.TALL_SPRITES;
  const zoom = register(Register.MODE_2) & Mode2.ZOOM;
  const end = lines === USUAL_LINES ? table.subarray(0, 64).indexOf(END_OF_SPRITES) : -1;
  return times(64, (index) => {
    const [y = 0, x = 0, tile = 0] = [table[index], table[128 + index * 2], table[129 + index * 2]];
    const number = tile + (register(Register.SPRITE_TILES) & 4 ? 256 : 0);
    return {
      index,
      x: origin.x + x - (register(Register.MODE_1) & Mode1.SHIFT_SPRITES ? 8 : 0),
      y: origin.y + (y > lines + 16 ? y - 256 : y) + 1,
      width: 8 << zoom,
      height: (isTall ? 16 : 8) << zoom,
      enabled: end < 0 || index < end,
      set,
      tile,
      tiles: isTall ? [[number & ~1], [number | 1]] : [[number]],
      palette: palettes[1] as Palette,
      flipX: false,
      flipY: false,
      priority: 0,
      depth: Depth.SPRITE,
      pointAt: (across, down) => ({ x: across >> zoom, y: down >> zoom }),
      place: { region: "oam", offset: index },
    };
  });
}

export const video: VideoChip = {
  romFormat: "sms",
  read({ core: { heap }, bus }): Scene {
    const registers = bus.region("vdp").bytes.slice();
    const register = (number: number) => registers[number] ?? 0;
    const model = heap.u8(statics.system_hw);
    const origin = { x: heap.u32(statics.viewport.x) | 0, y: heap.u32(statics.viewport.y) | 0 };
    const lines = heap.u32(statics.viewport.h);
    const palettes = readPalettes(bus, model === Model.GAME_GEAR);
    const [palette, spritePalette] = palettes as [Palette, Palette];
    const bytes = bus.region("vram").bytes.slice();
    const set: TileSet = { name: "vram", format: "sms", bytes, place: inVram(0), palette };
    const left = origin.x + (register(Register.MODE_1) & Mode1.BLANK_LEFT ? 8 : 0);
    const isShown = (x: number, y: number) =>
      x >= left && x < origin.x + WIDTH && y >= origin.y && y < origin.y + lines;
    const parts = { register, origin, lines, set, palettes, isShown };
    const isMode4 = (register(Register.MODE_1) & Mode1.MODE_4) !== 0;
    const sprites = isMode4 ? readSprites(parts) : [];
    const places = lineLimit(sprites, SPRITES_A_LINE);
    const enabled = (register(Register.MODE_2) & Mode2.DISPLAY) !== 0;
    // When no border is visible, the only pixels without a tile are the gap that a fine scroll leaves.
    const backdrop =
      enabled && left <= 0 ? palette.colours[0] : spritePalette.colours[register(Register.BORDER) & 15];
    return {
      width: WIDTH + 2 * origin.x,
      height: lines + 2 * origin.y,
      mode: isMode4 ? `mode 4, ${lines} lines` : "a TMS9918 mode",
      enabled,
      backdrop: backdrop as number,
      palettes,
      tileSets: [set],
      layers: isMode4 ? [readBackground(heap, parts)] : [],
      sprites,
      spritesEnabled: isMode4,
      showsSprite: (sprite, x, y) => isShown(x, y) && places(sprite, y) > 0,
      notes: [
        ...(isMode4
          ? []
          : [
              "Bit 2 of VDP register 0 is clear, and the maps and sprites of the TMS9918's modes are not decoded.",
            ]),
        ...(model > Model.FIRST_MASTER_SYSTEM
          ? []
          : ["The first VDP's address masks and its limit on zoomed sprites are left out."]),
      ],
    };
  },
  raster: {
    line({ heap }) {
      const [counter, began] = [heap.view.getUint16(statics.v_counter, true), heap.u32(statics.mcycles_vdp)];
      // If a writing instruction runs past the end of a line, the core draws the next line before the write.
      const isUndrawn =
        heap.u32(statics.Z80.cycles) - began >= CYCLES_A_LINE &&
        LINES_A_FRAME.includes(heap.u32(statics.viewport.h) + began / CYCLES_A_LINE - counter);
      return counter + Number(isUndrawn) + (heap.u32(statics.viewport.y) | 0);
    },
    asksAtPorts: true,
    settings: ({ bus }) => [
      bus.region("vdp").bytes.subarray(0, Register.SCROLL_X + 1),
      bus.region("palette").bytes,
      memoryDigest(bus.region("vram").bytes),
    ],
  },
};
