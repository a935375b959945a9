/** The HuC6270 VDC and the HuC6260 colour encoder. */

import { viewOf } from "../../base/bytes.ts";
import type { Palette, Scene, Sprite, TileLayer, TileSet, VideoChip } from "../contract/video-chip.ts";
import { inVram, lineLimit, tileRows, times } from "../shared/scene-parts.ts";
import { SUPERGRAFX_RAM_SIZE } from "./memory.ts";
import { raster, readVdc, type VdcState } from "./video-state.ts";

const Control = { SPRITES: 0x40, BACKGROUND: 0x80 } as const;
const Flags = { PALETTE: 0x0f, IN_FRONT: 0x80, WIDE: 0x100, FLIP_X: 0x800, FLIP_Y: 0x8000 } as const;
const Depth = { BEHIND: 1, MAP: 2, IN_FRONT: 3 } as const;
/** Each table is indexed by two bits: of MWR for the map, and of its flags for a sprite. */
const [MAP_COLUMNS, SPRITE_ROWS] = [
  [32, 64, 128, 128],
  [1, 2, 4, 4],
];
/** The display's top left corner has these coordinates in the sprite table. */
const ORIGIN = { x: 32, y: 64 };
const SPRITE_SIDE = 16;
/** A wide sprite counts as two. */
const SPRITES_A_LINE = 16;

function readPalettes(ram: DataView, { colourOf }: VdcState): Palette[] {
  const value = (entry: number) => ram.getUint16(entry * 2, true) & 0x1ff;
  return times(32, (at) => ({
    name: `${at < 16 ? "bg" : "sprite"}${at % 16}`,
    number: at % 16,
    place: { region: "palette", offset: at * 32 },
    raw: times(16, (index) => value(at * 16 + index)),
    // Colour 0 of every palette shows the first colour of its half of palette RAM (background or sprites).
    colours: new Uint32Array(16).map((_, index) => colourOf(value(index ? at * 16 + index : (at & 16) * 16))),
  }));
}

function isInside({ display }: VdcState, x: number, y: number): boolean {
  return x >= display.x && x < display.x + display.width && y >= display.y && y < display.y + display.height;
}

function readBackground(state: VdcState, set: TileSet, palettes: Palette[]): TileLayer {
  const { control, memoryWidth, scroll } = state;
  const vram = viewOf(set.bytes);
  const columns = MAP_COLUMNS[(memoryWidth >> 4) & 3] as number;
  const [width, height] = [columns * 8, memoryWidth & 0x40 ? 512 : 256];
  return {
    kind: "tiles",
    name: "bg",
    enabled: (control & Control.BACKGROUND) !== 0,
    width,
    height,
    cellWidth: 8,
    cellHeight: 8,
    place: set.place,
    scroll: { x: scroll.x & (width - 1), y: scroll.y & (height - 1) },
    drawsColourZero: true,
    pointAt: (x, y) => (isInside(state, x, y) ? { x: x + scroll.x, y: y + scroll.y } : undefined),
    cell(column, row) {
      const offset = (row * columns + column) * 2;
      const word = vram.getUint16(offset, true);
      return {
        set,
        tile: word & 0xfff,
        palette: palettes[word >> 12] as Palette,
        flipX: false,
        flipY: false,
        priority: 0,
        depth: Depth.MAP,
        place: inVram(offset),
      };
    },
  };
}

function readSprites(table: DataView, { display }: VdcState, set: TileSet, palettes: Palette[]): Sprite[] {
  return times(64, (index) => {
    const [y = 0, x = 0, pattern = 0, flags = 0] = times(4, (at) =>
      table.getUint16(index * 8 + at * 2, true),
    );
    const [columns, rows] = [flags & Flags.WIDE ? 2 : 1, SPRITE_ROWS[(flags >> 12) & 3] as number];
    const tile = (pattern >> 1) & 0x3ff;
    // Its tiles lie two to a row, whatever its width, in a block that is aligned to its size.
    const first = tile & ~(columns - 1) & ~((rows - 1) * 2);
    return {
      index,
      x: display.x + (x & 0x3ff) - ORIGIN.x,
      y: display.y + (y & 0x3ff) - ORIGIN.y,
      width: columns * SPRITE_SIDE,
      height: rows * SPRITE_SIDE,
      enabled: true,
      set,
      tile,
      tiles: tileRows(columns, rows, (column, row) => first + row * 2 + column),
      palette: palettes[16 + (flags & Flags.PALETTE)] as Palette,
      flipX: (flags & Flags.FLIP_X) !== 0,
      flipY: (flags & Flags.FLIP_Y) !== 0,
      priority: flags & Flags.IN_FRONT ? 1 : 0,
      depth: flags & Flags.IN_FRONT ? Depth.IN_FRONT : Depth.BEHIND,
      place: { region: "oam", offset: index * 8 },
    };
  });
}

export const video: VideoChip = {
  romFormat: "pce",
  read({ core, bus }): Scene {
    const state = readVdc(core);
    const { control, memoryWidth, picture, display } = state;
    const palettes = readPalettes(viewOf(bus.region("palette").bytes), state);
    const vram = { bytes: bus.region("vram").bytes.slice(), place: inVram(0) };
    const tiles: TileSet = { ...vram, name: "bg", format: "pce", palette: palettes[0] as Palette };
    const patterns: TileSet = {
      ...vram,
      name: "sprites",
      format: "pceSprite",
      palette: palettes[16] as Palette,
    };
    const sprites = readSprites(viewOf(bus.region("oam").bytes), state, patterns, palettes);
    const places = lineLimit(sprites, SPRITES_A_LINE, ({ width }) => width / SPRITE_SIDE);
    const hasTwoPlanes = (memoryWidth & 3) === 3 || (memoryWidth & 0xc) === 4;
    const isSuperGrafx = bus.region("ram").bytes.length === SUPERGRAFX_RAM_SIZE;
    return {
      width: picture.width,
      height: picture.height,
      mode: `${display.width}x${display.height}`,
      enabled: (control & (Control.BACKGROUND | Control.SPRITES)) !== 0,
      backdrop: patterns.palette.colours[0] as number,
      palettes,
      tileSets: [tiles, patterns],
      layers: [readBackground(state, tiles, palettes)],
      sprites,
      spritesEnabled: (control & Control.SPRITES) !== 0,
      showsSprite: (sprite, x, y) => isInside(state, x, y) && x - sprite.x < places(sprite, y) * SPRITE_SIDE,
      notes: [
        ...(hasTwoPlanes
          ? ["MWR has the VDC fetch only two planes of a tile, but all four are shown here."]
          : []),
        ...(isSuperGrafx ? ["The SuperGrafx's second VDC is left out."] : []),
      ],
    };
  },
  raster,
};
