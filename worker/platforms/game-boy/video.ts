/** The PPU of the Game Boy and the Game Boy Color. */

import { viewOf } from "../../base/bytes.ts";
import type { Bus } from "../../base/memory/bus.ts";
import type { Palette, Scene, Sprite, TileLayer, TileSet, VideoChip } from "../contract/video-chip.ts";
import { fromPixel, inVram, lineLimit, times } from "../shared/scene-parts.ts";
import { HEIGHT, Lcdc, type PpuState, raster, readPpu, WIDTH } from "./video-state.ts";

/** The attribute bits of a sprite. In colour mode, a map's cells have them too. */
const Attribute = {
  PALETTE: 0x07,
  BANK: 0x08,
  OBP1: 0x10,
  FLIP_X: 0x20,
  FLIP_Y: 0x40,
  PRIORITY: 0x80,
} as const;
const Depth = { BEHIND: 1, MAP: 2, IN_FRONT: 3, MAP_IN_FRONT: 4, ON_TOP: 5 } as const;
const [BANK_SIZE, TILES_SIZE, MAP_SIZE] = [0x2000, 0x1800, 0x400];
const BGP = 0x47;
const SPRITES_A_LINE = 10;

interface Parts extends PpuState {
  vram: Uint8Array;
  palettes: Palette[];
  sets: TileSet[];
}

function readPalettes(bus: Bus, { isColour, colours }: PpuState): Palette[] {
  const shown = (at: number) => Uint32Array.from(colours.subarray(at * 4, at * 4 + 4), fromPixel);
  if (isColour) {
    const ram = viewOf(bus.region("palette").bytes);
    return times(16, (at) => ({
      name: `${at < 8 ? "bg" : "sprite"}${at % 8}`,
      number: at % 8,
      place: { region: "palette", offset: at * 8 },
      raw: times(4, (index) => ram.getUint16(at * 8 + index * 2, true)),
      colours: shown(at),
    }));
  }
  return ["bg0", "sprite0", "sprite1"].map((name, at) => ({
    name,
    number: at >> 1,
    place: { region: "io", offset: BGP + at },
    raw: times(4, (index) => ((bus.region("io").bytes[BGP + at] ?? 0) >> (index * 2)) & 3),
    colours: shown(at && 7 + at),
  }));
}

function readAttributes(attributes: number, { isColour, sets }: Parts) {
  return {
    set: sets[isColour && attributes & Attribute.BANK ? 1 : 0] as TileSet,
    flipX: (attributes & Attribute.FLIP_X) !== 0,
    flipY: (attributes & Attribute.FLIP_Y) !== 0,
    priority: attributes & Attribute.PRIORITY ? 1 : 0,
  };
}

function readMap(parts: Parts, mapBit: number) {
  const { lcdc, vram, isColour, palettes } = parts;
  const start = TILES_SIZE + (lcdc & mapBit ? MAP_SIZE : 0);
  const cell: TileLayer["cell"] = (column, row) => {
    const offset = start + row * 32 + column;
    const tile = vram[offset] as number;
    const attributes = isColour ? (vram[BANK_SIZE + offset] as number) : 0;
    return {
      ...readAttributes(attributes, parts),
      tile,
      tiles: [[lcdc & Lcdc.UNSIGNED_TILES || tile >= 128 ? tile : tile + 256]],
      palette: palettes[attributes & Attribute.PALETTE] as Palette,
      depth: attributes & Attribute.PRIORITY ? Depth.MAP_IN_FRONT : Depth.MAP,
      place: inVram(offset),
    };
  };
  const shape = { kind: "tiles", width: 256, height: 256, cellWidth: 8, cellHeight: 8 } as const;
  return { ...shape, place: inVram(start), drawsColourZero: true, cell };
}

function readLayers(parts: Parts): TileLayer[] {
  const { lcdc, isColour, scroll, window } = parts;
  // In colour mode, clearing this bit only puts the sprites on top.
  const enabled = isColour || (lcdc & Lcdc.BACKGROUND) !== 0;
  const hasWindow = enabled && (lcdc & Lcdc.WINDOW) !== 0;
  const isInWindow = (x: number, y: number) => x >= window.x && y >= window.y;
  return [
    {
      ...readMap(parts, Lcdc.BACKGROUND_MAP),
      name: "bg",
      enabled,
      scroll,
      pointAt: (x, y) => (hasWindow && isInWindow(x, y) ? undefined : { x: x + scroll.x, y: y + scroll.y }),
    },
    {
      ...readMap(parts, Lcdc.WINDOW_MAP),
      name: "window",
      enabled: hasWindow,
      scroll: { x: 0 - window.x, y: 0 - window.y },
      pointAt: (x, y) => (isInWindow(x, y) ? { x: x - window.x, y: y - window.y } : undefined),
    },
  ];
}

function readSprites(oam: Uint8Array, parts: Parts): Sprite[] {
  const { lcdc, isColour, palettes } = parts;
  const isTall = lcdc & Lcdc.TALL_SPRITES;
  return times(40, (index) => {
    const [y = 0, x = 0, tile = 0, attributes = 0] = oam.subarray(index * 4, index * 4 + 4);
    const palette = isColour ? 8 + (attributes & Attribute.PALETTE) : attributes & Attribute.OBP1 ? 2 : 1;
    const depth = attributes & Attribute.PRIORITY ? Depth.BEHIND : Depth.IN_FRONT;
    return {
      ...readAttributes(attributes, parts),
      index,
      x: x - 8,
      y: y - 16,
      width: 8,
      height: isTall ? 16 : 8,
      enabled: true,
      tile,
      tiles: isTall ? [[tile & 0xfe], [tile | 1]] : [[tile]],
      palette: palettes[palette] as Palette,
      depth: lcdc & Lcdc.BACKGROUND ? depth : Depth.ON_TOP,
      // The original Game Boy puts the leftmost in front.
      rank: isColour ? index : x * 40 + index,
      place: { region: "oam", offset: index * 4 },
    };
  });
}

export const video: VideoChip = {
  romFormat: "gb",
  read({ core, bus }): Scene {
    const state = readPpu(core);
    const { lcdc, isColour } = state;
    const vram = bus.region("vram").bytes.slice();
    const palettes = readPalettes(bus, state);
    const [palette] = palettes as [Palette];
    const sets = times(isColour ? 2 : 1, (bank): TileSet => {
      const offset = bank * BANK_SIZE;
      const bytes = vram.subarray(offset, offset + TILES_SIZE);
      return { name: `bank${bank}`, format: "gb", bytes, place: inVram(offset), palette };
    });
    const parts = { ...state, vram, palettes, sets };
    const sprites = readSprites(bus.region("oam").bytes, parts);
    const places = lineLimit(sprites, SPRITES_A_LINE);
    const enabled = (lcdc & Lcdc.DISPLAY) !== 0;
    return {
      width: WIDTH,
      height: HEIGHT,
      mode: `8x${lcdc & Lcdc.TALL_SPRITES ? 16 : 8} sprites, background tiles at $${lcdc & Lcdc.UNSIGNED_TILES ? 8000 : 8800}`,
      enabled,
      backdrop: enabled ? (palette.colours[0] as number) : fromPixel(state.blank),
      palettes,
      tileSets: sets,
      layers: readLayers(parts),
      sprites,
      spritesEnabled: (lcdc & Lcdc.SPRITES) !== 0,
      showsSprite: (sprite, _, y) => places(sprite, y) > 0,
      notes: [],
    };
  },
  raster,
};
