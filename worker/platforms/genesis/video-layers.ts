/** Planes A and B, and the window, which takes the place of a part of A. */

import type { Point, TileLayer } from "../contract/video-chip.ts";
import { bit, bits, inVram, scrollsBy, times } from "../shared/scene-parts.ts";
import { Depth, placementOf, Register, type Vdp } from "./video-state.ts";

/** Each mask picks the bits of a line's number that index the scroll table: none, the low three, the tile's, or all. */
const LINE_MASKS = [0, 0x07, 0xf8, 0xff];
/** Each width setting has a number of columns and a row stride in bytes. The third setting is not a valid size. */
// biome-ignore format: a table
const WIDTHS = [[32, 64], [64, 128], [32, 1], [128, 256]] as const;
const MAP_MASK = 0x1fc0;
/** Vertical scrolling and the window go by columns of 16 pixels. */
const COLUMN_SHIFT = 4;

function isInWindow({ register }: Vdp, x: number, y: number): boolean {
  const isPast = (edge: number, position: number) => position >= bits(edge, 0, 5) === bit(edge, 7);
  return (
    isPast(register(Register.WINDOW_Y), y >> 3) || isPast(register(Register.WINDOW_X), x >> COLUMN_SHIFT)
  );
}

function plane(vdp: Vdp, name: "a" | "b"): TileLayer {
  const { register, vsram, rowsALine } = vdp;
  const index = name === "a" ? 0 : 1;
  const start =
    name === "a"
      ? bits(register(Register.PLANE_A), 3, 3) << 13
      : bits(register(Register.PLANE_B), 0, 3) << 13;
  const [columns, rowBytes] = WIDTHS[bits(register(Register.PLANE_SIZE), 0, 2) as 0 | 1 | 2 | 3];
  const width = columns * 8;
  const height = (bits(register(Register.PLANE_SIZE), 4, 2) + 1) * 256 * rowsALine;

  const table = (bits(register(Register.LINE_SCROLL), 0, 6) << 10) + index * 2;
  const lineMask = LINE_MASKS[bits(register(Register.MODE_3), 0, 2)] as number;
  const shifts = times(vdp.height, (line) => vdp.word(table + (line & lineMask) * 4) & 0x3ff);
  const byColumn = bit(register(Register.MODE_3), 2);
  const tops = times(
    vdp.width >> COLUMN_SHIFT,
    (column) => vsram[(byColumn ? column * 2 : 0) + index] as number,
  );
  // A column that is only partly visible at the left edge has no vertical scroll entry of its own.
  const partTop = !byColumn ? tops[0] : vdp.isWide ? (vsram[38] as number) & (vsram[39] as number) : 0;
  const windowX = register(Register.WINDOW_X);
  const firstColumn = name === "a" && !bit(windowX, 7) ? bits(windowX, 0, 5) : 0;

  // When interlaced, the core scrolls by whole lines of the picture.
  const source = (x: number, y: number, shift: number, top: number): Point => ({
    x: (x - shift) & (width - 1),
    y: (y * rowsALine + vdp.field + (top & -rowsALine)) & (height - 1),
  });
  const varies = (values: number[], size: number) =>
    values.some((value) => (value ^ (values[0] as number)) & (size - 1));
  return {
    kind: "tiles",
    name,
    enabled: true,
    width,
    height,
    place: inVram(start),
    cellWidth: 8,
    cellHeight: 8 * rowsALine,
    scroll: source(0, 0, shifts[0] as number, tops[0] as number),
    scrollsBy: scrollsBy(varies(shifts, width), varies(tops, height)),
    pointAt(x, y) {
      if (x < vdp.left || (name === "a" && isInWindow(vdp, x, y))) return undefined;
      const shift = shifts[y] as number;
      const column = (x - (shift & 15)) >> COLUMN_SHIFT;
      if (column >= firstColumn) return source(x, y, shift, tops[column] as number);
      // Beside a window at the left, the VDP fetches that part of a column from the next one.
      return source(firstColumn > 0 ? x + 16 : x, y, shift, partTop as number);
    },
    cell(column, row) {
      const offset = (start + ((row * rowBytes) & MAP_MASK) + column * 2) & 0xffff;
      return placementOf(vdp, vdp.word(offset), name === "a" ? Depth.A : Depth.B, inVram(offset));
    },
  };
}

function windowOf(vdp: Vdp): TileLayer {
  const { width, height, rowsALine } = vdp;
  const start = (vdp.register(Register.WINDOW) & (vdp.isWide ? 0x3c : 0x3e)) << 10;
  const columns = vdp.isWide ? 64 : 32;
  return {
    kind: "tiles",
    name: "window",
    // If the window covers anything, it covers a corner of the screen.
    enabled: isInWindow(vdp, 0, 0) || isInWindow(vdp, width - 1, height - 1),
    width: columns * 8,
    height: 256 * rowsALine,
    place: inVram(start),
    cellWidth: 8,
    cellHeight: 8 * rowsALine,
    scroll: { x: 0, y: 0 },
    pointAt: (x, y) =>
      x >= vdp.left && isInWindow(vdp, x, y) ? { x, y: y * rowsALine + vdp.field } : undefined,
    cell(column, row) {
      const offset = start + (row * columns + column) * 2;
      return placementOf(vdp, vdp.word(offset), Depth.A, inVram(offset));
    },
  };
}

export function layersOf(vdp: Vdp): TileLayer[] {
  return [plane(vdp, "a"), plane(vdp, "b"), windowOf(vdp)];
}
