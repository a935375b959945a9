/** The backgrounds of modes 0 to 6. */

import type { Palette, Point, TileLayer, TileSet } from "../contract/video-chip.ts";
import { bit, bits, inVram, scrollsBy, tileRows, times } from "../shared/scene-parts.ts";
import { mosaicOf, reachOf } from "./video-screens.ts";
import { fullPalette, type Ppu, Register, vramFrom } from "./video-state.ts";

/** A background has a colour depth, and a drawing depth without and with priority. Sprites are at 4, 8, 12 and 16. */
type Background = [colourBits: 2 | 4 | 8, low: number, high: number];

// biome-ignore format: a mode a line
const MODES: Background[][] = [
  [[2, 11, 15], [2, 10, 14], [2, 3, 7], [2, 2, 6]],
  [[4, 11, 15], [4, 10, 14], [2, 3, 7]],
  [[4, 7, 15], [4, 3, 11]],
  [[8, 7, 15], [4, 3, 11]],
  [[8, 7, 15], [2, 3, 11]],
  [[4, 7, 15], [2, 3, 11]],
  [[4, 7, 15]],
];
const BG3 = 2;
const BG3_IN_FRONT = 17;
const TILES = 1024;

/** A map is up to four screens of 32 by 32 cells, one after another. */
function mapOf({ register, vram, mode }: Ppu, layer: number) {
  const control = register(Register.BG1SC + layer);
  const start = bits(control, 2, 5) << 11;
  const [columns, rows] = [32 << bits(control, 0, 1), 32 << bits(control, 1, 1)];
  const cellHeight = bit(register(Register.BGMODE), 4 + layer) ? 16 : 8;
  const offsetOf = (column: number, row: number) => {
    const screen = ((column % columns) >> 5) + ((row % rows) >> 5) * (columns >> 5);
    return (start + screen * 0x800 + (row & 31) * 64 + (column & 31) * 2) & 0xffff;
  };
  const entryAt = (offset: number) => (vram[offset] as number) | ((vram[offset + 1] as number) << 8);
  return { start, columns, rows, cellWidth: mode >= 5 ? 16 : cellHeight, cellHeight, offsetOf, entryAt };
}

function palettesOf(ppu: Ppu, layer: number, colourBits: number): Palette[] {
  return times(8, (number) => {
    if (colourBits === 8) return fullPalette(ppu, number);
    const first = (ppu.mode === 0 ? layer * 32 : 0) + (number << colourBits);
    const name = colourBits === 4 ? `bg${number}` : `colours ${first}-${first + 3}`;
    return ppu.palette(name, number, first, 1 << colourBits);
  });
}

function scrollOf({ scrolls }: Ppu, layer: number, line: number): Point {
  const [x = 0, y = 0] = scrolls[line]?.slice(layer * 2) ?? [];
  return { x: x & 0x3ff, y: y & 0x3ff };
}

/** In modes 2, 4 and 6, BG3's map holds a scroll for each column of tiles but the first. */
function columnScroller(ppu: Ppu, layer: number): (own: Point, column: number, line: number) => Point {
  const map = mapOf(ppu, BG3);
  const cellWidth = ppu.mode === 6 ? 8 : map.cellWidth;
  return (own, column, line) => {
    if (column === 0) return own;
    const { x, y } = scrollOf(ppu, BG3, line);
    const left = x + column * 8 - (own.x & 7) - 1;
    const entry = (top: number) =>
      map.entryAt(map.offsetOf(Math.floor(left / cellWidth), Math.floor(top / map.cellHeight)));
    // Mode 4 has one row, whose top bit says which way an entry scrolls.
    const [across, down] =
      ppu.mode !== 4 ? [entry(y), entry(y + 8)] : bit(entry(y), 15) ? [0, entry(y)] : [entry(y), 0];
    return {
      x: bit(across, 13 + layer) ? (across & 0x3f8) | (own.x & 7) : own.x,
      y: bit(down, 13 + layer) ? down & 0x3ff : own.y,
    };
  };
}

function motionOf(
  ppu: Ppu,
  layer: number,
  columns: boolean[],
): Pick<TileLayer, "scroll" | "scrollsBy" | "pointAt"> {
  const { mode, scaleX, scaleY } = ppu;
  const lines = times(ppu.lines, (line) => scrollOf(ppu, layer, line));
  const [top = { x: 0, y: 0 }] = lines;
  const differs = (a: Point, b: Point) => a.x !== b.x || a.y !== b.y;
  const byColumn = mode > 0 && mode % 2 === 0 ? columnScroller(ppu, layer) : undefined;
  const variesByLine = lines.some((line) => differs(line, top));
  const variesByColumn =
    byColumn && times(33, (column) => byColumn(top, column, 0)).some((own) => differs(own, top));
  const block = scaleX === 1 ? mosaicOf(ppu, layer) : 1;
  const across = mode >= 5 ? 2 : 1;
  const down = scaleX === 2 ? scaleY : 1;
  // The PPU never draws its line 0, so the picture starts one line into the map.
  const source = (scroll: Point, x: number, y: number) => ({
    x: scroll.x * across + Math.floor((x * across) / scaleX),
    y: scroll.y + down + Math.floor((y * down) / scaleY),
  });
  return {
    scroll: source(top, 0, 0),
    scrollsBy: scrollsBy(variesByLine, variesByColumn),
    pointAt(screenX, screenY) {
      if (!columns[screenX]) return undefined;
      const [x, y] = [screenX - (screenX % block), screenY - (screenY % block)];
      const line = Math.floor(y / scaleY);
      const own = lines[line] as Point;
      return source(byColumn?.(own, (Math.floor(x / scaleX) + (own.x & 7)) >> 3, line) ?? own, x, y);
    },
  };
}

export function backgrounds(ppu: Ppu): { layer: TileLayer; set: TileSet }[] {
  return (MODES[ppu.mode] ?? []).map(([colourBits, low, usualHigh], index) => {
    const name = `bg${index + 1}`;
    const isInFront = ppu.mode === 1 && index === BG3 && bit(ppu.register(Register.BGMODE), 3);
    const high = isInFront ? BG3_IN_FRONT : usualHigh;
    const palettes = palettesOf(ppu, index, colourBits);
    const start = bits(ppu.register(Register.BG12NBA + (index >> 1)), (index & 1) * 4, 3) << 13;
    const set: TileSet = {
      name,
      format: `snes${colourBits}`,
      bytes: vramFrom(ppu, start, TILES * 8 * colourBits),
      place: inVram(start),
      palette: palettes[0] as Palette,
    };
    const map = mapOf(ppu, index);
    const { cellWidth, cellHeight } = map;
    const { enabled, columns } = reachOf(ppu, index);
    const layer: TileLayer = {
      kind: "tiles",
      name,
      enabled,
      width: map.columns * cellWidth,
      height: map.rows * cellHeight,
      place: inVram(map.start),
      cellWidth,
      cellHeight,
      ...motionOf(ppu, index, columns),
      cell(column, row) {
        const offset = map.offsetOf(column, row);
        const entry = map.entryAt(offset);
        const tile = bits(entry, 0, 10);
        return {
          set,
          tile,
          tiles: tileRows(cellWidth / 8, cellHeight / 8, (x, y) => (tile + x + y * 16) % TILES),
          palette: palettes[bits(entry, 10, 3)] as Palette,
          priority: bits(entry, 13, 1),
          depth: bit(entry, 13) ? high : low,
          flipX: bit(entry, 14),
          flipY: bit(entry, 15),
          place: inVram(offset),
        };
      },
    };
    return { layer, set };
  });
}
