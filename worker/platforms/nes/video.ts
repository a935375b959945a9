/** The PPU, as FCEUmm keeps it. */

import { viewOf } from "../../base/bytes.ts";
import type { Bus } from "../../base/memory/bus.ts";
import { statics } from "../../cores/fceumm/layout.json";
import type { Heap } from "../../cores/libretro/heap.ts";
import type { Palette, Point, Scene, Sprite, TileLayer, TileSet, VideoChip } from "../contract/video-chip.ts";
import { fromPixel, lineLimit, times } from "../shared/scene-parts.ts";
import { inesLayout } from "./ines.ts";

const Control = { SPRITE_TABLE: 0x08, BACKGROUND_TABLE: 0x10, TALL_SPRITES: 0x20 } as const;
const Mask = {
  GREY: 0x01,
  BACKGROUND_LEFT: 0x02,
  SPRITES_LEFT: 0x04,
  BACKGROUND: 0x08,
  SPRITES: 0x10,
} as const;
const Attribute = { PALETTE: 0x03, BEHIND: 0x20, FLIP_X: 0x40, FLIP_Y: 0x80 } as const;
const Depth = { BEHIND: 1, BACKGROUND: 2, IN_FRONT: 3 } as const;
const [WIDTH, HEIGHT] = [256, 240];
const [NAMETABLE_SIZE, ATTRIBUTES] = [0x400, 0x3c0];
const SPRITES_A_LINE = 8;

const LATCHED_BANKS =
  "This mapper switches CHR banks as the PPU fetches tiles, so some may be from the wrong bank.";
const MAPPER_NOTES: Record<number, string> = {
  5: "The MMC5's separate sprite banks, extended attributes and vertical split are left out.",
  9: LATCHED_BANKS,
  10: LATCHED_BANKS,
};

/** Reads v while a line is drawn, since games can set it directly. Otherwise reads t, which the next frame uses. */
function readScroll(heap: Heap, bus: Bus): Point {
  const [, mask = 0] = bus.region("ppu").bytes;
  // `Pline` is null except while a line is drawn, and each tile that `firsttile` counts has moved v on.
  const isDrawing = heap.u32(statics.Pline) !== 0 && mask & (Mask.BACKGROUND | Mask.SPRITES);
  const address = viewOf(bus.region(isDrawing ? "ppuaddress" : "ppuscroll").bytes).getUint16(0, true);
  const [tiles, lines] = isDrawing ? [heap.u32(statics.firsttile), heap.u32(statics.scanline)] : [0, 0];
  const x =
    ((address >> 10) & 1) * WIDTH + ((address & 31) - tiles) * 8 + (bus.region("ppufinex").bytes[0] ?? 0);
  const line = ((address >> 5) & 31) * 8 + ((address >> 12) & 7);
  // From rows 30 and 31 the PPU goes on to row 0 of the same nametable.
  const y = ((address >> 11) & 1) * HEIGHT + (line < HEIGHT ? line : line - 256) - lines;
  return { x: (x + 2 * WIDTH) % (2 * WIDTH), y: (y + 2 * HEIGHT) % (2 * HEIGHT) };
}

function readPalettes(heap: Heap, bus: Bus, mask: number): Palette[] {
  const ram = bus.region("palette").bytes;
  const emphasis = mask >> 5;
  const shown = (value: number) => {
    const entry = (emphasis ? 256 + emphasis * 64 : 128) + (value & (mask & Mask.GREY ? 0x30 : 0x3f));
    // The 64 plain colours start at entry 128, and those of each emphasis follow entry 256.
    return fromPixel(heap.view.getUint16(statics.retro_palette + entry * 2, true));
  };
  return times(8, (at) => {
    const raw = times(4, (index) => (ram[index && at * 4 + index] ?? 0) & 0x3f);
    return {
      name: `${at < 4 ? "bg" : "sprite"}${at % 4}`,
      number: at % 4,
      place: { region: "palette", offset: at * 4 },
      raw,
      colours: Uint32Array.from(raw, shown),
    };
  });
}

function readBackground(heap: Heap, bus: Bus, set: TileSet, palettes: Palette[]): TileLayer {
  const [control = 0, mask = 0] = bus.region("ppu").bytes;
  const own = bus.region("nametables").bytes;
  const tables = times(4, (table) => {
    const pointer = heap.u32(statics.vnapage + table * 4);
    const offset = pointer - own.byteOffset;
    const place =
      offset >= 0 && offset < own.length
        ? { region: "nametables", offset }
        : { region: "cartridge nametables", offset: table * NAMETABLE_SIZE };
    return { place, bytes: heap.span(pointer, NAMETABLE_SIZE).slice() };
  });
  const scroll = readScroll(heap, bus);
  const left = mask & Mask.BACKGROUND_LEFT ? 0 : 8;
  return {
    kind: "tiles",
    name: "bg",
    enabled: (mask & Mask.BACKGROUND) !== 0,
    width: 2 * WIDTH,
    height: 2 * HEIGHT,
    cellWidth: 8,
    cellHeight: 8,
    place: { region: "nametables", offset: 0 },
    scroll,
    pointAt: (x, y) => (x < left ? undefined : { x: x + scroll.x, y: y + scroll.y }),
    cell(column, row) {
      const { place, bytes } = tables[(column >> 5) + (row < 30 ? 0 : 2)] as (typeof tables)[number];
      const [x, y] = [column % 32, row % 30];
      const tile = bytes[y * 32 + x] as number;
      const attribute = bytes[ATTRIBUTES + (y >> 2) * 8 + (x >> 2)] as number;
      return {
        set,
        tile,
        tiles: [[tile + (control & Control.BACKGROUND_TABLE ? 256 : 0)]],
        palette: palettes[(attribute >> ((y & 2) * 2 + (x & 2))) & 3] as Palette,
        flipX: false,
        flipY: false,
        priority: 0,
        depth: Depth.BACKGROUND,
        place: { ...place, offset: place.offset + y * 32 + x },
      };
    },
  };
}

function readSprites(bus: Bus, set: TileSet, palettes: Palette[]): Sprite[] {
  const [control = 0] = bus.region("ppu").bytes;
  const oam = bus.region("oam").bytes;
  const isTall = control & Control.TALL_SPRITES;
  return times(64, (index) => {
    const [y = 0, tile = 0, attributes = 0, x = 0] = oam.subarray(index * 4, index * 4 + 4);
    const first = isTall
      ? (tile & 1) * 256 + (tile & 0xfe)
      : tile + (control & Control.SPRITE_TABLE ? 256 : 0);
    return {
      index,
      x,
      y: y + 1,
      width: 8,
      height: isTall ? 16 : 8,
      enabled: true,
      set,
      tile,
      tiles: isTall ? [[first], [first + 1]] : [[first]],
      palette: palettes[4 + (attributes & Attribute.PALETTE)] as Palette,
      flipX: (attributes & Attribute.FLIP_X) !== 0,
      flipY: (attributes & Attribute.FLIP_Y) !== 0,
      priority: attributes & Attribute.BEHIND ? 1 : 0,
      depth: attributes & Attribute.BEHIND ? Depth.BEHIND : Depth.IN_FRONT,
      place: { region: "oam", offset: index * 4 },
    };
  });
}

export const video: VideoChip = {
  romFormat: "nes",
  read({ core: { heap }, bus }): Scene {
    const [control = 0, mask = 0] = bus.region("ppu").bytes;
    const palettes = readPalettes(heap, bus, mask);
    const [palette] = palettes as [Palette];
    const bytes = bus.region("chr").bytes.slice();
    const set: TileSet = { name: "chr", format: "nes", bytes, place: { region: "chr", offset: 0 }, palette };
    const sprites = readSprites(bus, set, palettes);
    const places = lineLimit(sprites, SPRITES_A_LINE);
    const note = MAPPER_NOTES[inesLayout(bus.region("rom").bytes).mapper];
    return {
      width: WIDTH,
      height: HEIGHT,
      mode: `8x${control & Control.TALL_SPRITES ? 16 : 8} sprites, background tiles at $${control & Control.BACKGROUND_TABLE ? 1 : 0}000`,
      enabled: (mask & (Mask.BACKGROUND | Mask.SPRITES)) !== 0,
      backdrop: palette.colours[0] as number,
      palettes,
      tileSets: [set],
      layers: [readBackground(heap, bus, set, palettes)],
      sprites,
      spritesEnabled: (mask & Mask.SPRITES) !== 0,
      showsSprite: (sprite, x, y) => (x >= 8 || (mask & Mask.SPRITES_LEFT) !== 0) && places(sprite, y) > 0,
      notes: note ? [note] : [],
    };
  },
  raster: {
    line: ({ heap }) => heap.u32(statics.scanline),
    settings({ core: { heap }, bus }) {
      const [control = 0, mask = 0] = bus.region("ppu").bytes;
      const { x, y } = readScroll(heap, bus);
      return [
        [control & (Control.SPRITE_TABLE | Control.BACKGROUND_TABLE | Control.TALL_SPRITES), mask, x, y],
        heap.span(statics.VPage, 8 * 4),
        heap.span(statics.vnapage, 4 * 4),
        bus.region("palette").bytes,
      ];
    },
  },
};
