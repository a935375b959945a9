/** Mode 7: one map of 128 by 128 tiles, turned and scaled. */

import type { Palette, Point, TileLayer, TileSet } from "../contract/video-chip.ts";
import { bit, bits, inVram, signed, times } from "../shared/scene-parts.ts";
import { mosaicOf, reachOf } from "./video-screens.ts";
import { fullPalette, type LineValues, type Ppu, Register } from "./video-state.ts";

const SIDE = 1024;
/** What M7SEL puts beyond the map's edge. Its other values repeat the map. */
const Outside = { NOTHING: 2, TILE_0: 3 } as const;

/** The PPU drops the low 6 bits of all its products but the one that steps along a line. */
function transform(ppu: Ppu, screenX: number, screenY: number): Point {
  const select = ppu.register(Register.M7SEL);
  const [column, line] = [Math.floor(screenX / ppu.scaleX), Math.floor(screenY / ppu.scaleY)];
  const [a, b, c, d, centreX, centreY, scrollX, scrollY] = ppu.matrices[line] as LineValues;
  const fromCentre = (scroll: number, centre: number) => {
    const distance = signed(scroll, 13) - signed(centre, 13);
    return bit(distance, 13) ? distance | ~0x3ff : distance & 0x3ff;
  };
  const [left, top] = [fromCentre(scrollX, centreX), fromCentre(scrollY, centreY)];
  const x = bit(select, 0) ? 255 - column : column;
  const y = bit(select, 1) ? 254 - line : line + 1;
  const axis = (across: number, down: number, centre: number) =>
    signed(centre, 13) +
    ((across * x + ((across * left) & ~63) + ((down * top) & ~63) + ((down * y) & ~63)) >> 8);
  return { x: axis(a, b, centreX), y: axis(c, d, centreY) };
}

/** With EXTBG, BG2 shows the same pixels, and takes the top bit of each as its priority. */
function halfPalette(ppu: Ppu, priority: number): Palette {
  const half = ppu.palette("colours 0-127", 0, 0, 128);
  const colours = new Uint32Array(256);
  colours.set(half.colours.subarray(1), priority * 128 + 1);
  return { ...half, raw: [...half.raw, ...half.raw], colours };
}

export function mode7(ppu: Ppu): { layers: TileLayer[]; set: TileSet } {
  const bytes = ppu.vram.subarray(0, 0x8000);
  const set: TileSet = {
    name: "bg1",
    format: "snesMode7",
    bytes,
    place: inVram(0),
    palette: fullPalette(ppu, 0),
  };
  const outside = bits(ppu.register(Register.M7SEL), 6, 2);
  const [first] = ppu.matrices as [LineValues];
  const varies = ppu.matrices.some((line) => line.some((value, at) => value !== first[at]));

  const plane = (
    name: string,
    index: number,
    priority: number,
    depth: number,
    palette: Palette,
  ): TileLayer[] => {
    const { enabled, columns } = reachOf(ppu, index);
    const part = (isMap: boolean): TileLayer => ({
      kind: "tiles",
      name: isMap ? name : `${name}-outside`,
      enabled,
      width: isMap ? SIDE : 8,
      height: isMap ? SIDE : 8,
      place: inVram(0),
      cellWidth: 8,
      cellHeight: 8,
      scroll: transform(ppu, 0, 0),
      scrollsBy: varies ? "line" : undefined,
      matrix: [first[0] / 256, first[1] / 256, first[2] / 256, first[3] / 256],
      pointAt(x, y) {
        const point = transform(ppu, x - (x % mosaicOf(ppu, index)), y - (y % mosaicOf(ppu, 0)));
        const isOnMap = outside < Outside.NOTHING || ((point.x | point.y) & -SIDE) === 0;
        return columns[x] && isOnMap === isMap ? point : undefined;
      },
      cell(column, row) {
        const offset = (row * 128 + column) * 2;
        const tile = isMap ? (bytes[offset] as number) : 0;
        return { set, tile, palette, flipX: false, flipY: false, priority, depth, place: inVram(offset) };
      },
    });
    return outside === Outside.TILE_0 ? [part(true), part(false)] : [part(true)];
  };

  const extra = times(bit(ppu.register(Register.SETINI), 6) ? 2 : 0, (priority) =>
    plane(priority ? "bg2-front" : "bg2", 1, priority, priority ? 11 : 3, halfPalette(ppu, priority)),
  );
  return { layers: [...plane("bg1", 0, 0, 7, set.palette), ...extra.flat()], set };
}
