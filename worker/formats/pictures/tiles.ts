/** Decodes tiles to colour indices, and draws them on a sheet. It knows nothing of any machine. */
import { CallError } from "../../base/errors.ts";
import { blankPicture, type Picture } from "./picture.ts";
import { type BitOffset, resolveOffset, type TileLayout } from "./tile-layouts.ts";

export { TILE_LAYOUTS, type TileLayout, type TileLayoutName } from "./tile-layouts.ts";

const MAX_DEPTH = 8;

/** A layout worked out for data of one size. */
export interface TileFormat {
  width: number;
  height: number;
  planes: number[];
  /** Each pixel's bit offset, row by row. */
  pixels: number[];
  increment: number;
  /** How many whole tiles the data holds. */
  total: number;
}

/** One colour index a pixel, row by row. */
export interface Tile {
  width: number;
  height: number;
  indices: ArrayLike<number>;
}

function check({ width, height, planes, x, y, increment }: TileLayout): void {
  if (x.length !== width || y.length !== height) {
    throw new CallError(
      `A layout of ${width} by ${height} needs ${width} "x" and ${height} "y" offsets, not ${x.length} and ${y.length}.`,
    );
  }
  if (planes.length < 1 || planes.length > MAX_DEPTH)
    throw new CallError(`A layout has 1 to ${MAX_DEPTH} planes, not ${planes.length}.`);
  if (increment < 1) throw new CallError('"increment" is the bits from one tile to the next: at least 1.');
}

/** Fractions are of `size`, the whole data, and tile 0 is `start` bytes in, as in MAME's GFXDECODE_ENTRY. */
export function tileFormat(layout: TileLayout, size: number, start = 0): TileFormat {
  check(layout);
  const { width, height, increment } = layout;
  const bits = (offset: BitOffset) => resolveOffset(offset, size).bits;
  const planes = layout.planes.map((plane) => start * 8 + bits(plane));
  const columns = layout.x.map(bits);
  const pixels = layout.y.map(bits).flatMap((row) => columns.map((column) => row + column));
  const lastBit = Math.max(...planes) + Math.max(...pixels);
  let total = Math.max(0, Math.floor((size * 8 - 1 - lastBit) / increment) + 1);
  if (layout.total !== undefined) {
    const stated = resolveOffset(layout.total, size);
    total = Math.min(total, stated.isFraction ? Math.floor(stated.bits / increment) : stated.bits);
  }
  return { width, height, planes, pixels, increment, total };
}

/** Lists, in order, the byte ranges that these tiles are decoded from. It is for data that is slow to fetch whole. */
export function tileSpans(
  format: TileFormat,
  first: number,
  count: number,
): { start: number; end: number }[] {
  const { planes, pixels, increment } = format;
  const spans: { start: number; end: number }[] = [];
  const offsets = new Set(planes.flatMap((plane) => pixels.map((pixel) => plane + pixel)));
  for (const bit of [...offsets].sort((a, b) => a - b)) {
    const start = Math.floor((bit + first * increment) / 8);
    const end = Math.floor((bit + (first + count - 1) * increment) / 8) + 1;
    const last = spans.at(-1);
    if (last && start <= last.end) last.end = end;
    else spans.push({ start, end });
  }
  return spans;
}

export function decodeTile(bytes: Uint8Array, format: TileFormat, number: number): Tile {
  const { width, height, planes, pixels, increment } = format;
  const indices = new Uint8Array(pixels.length);
  for (const plane of planes) {
    const base = number * increment + plane;
    for (let at = 0; at < indices.length; at++) {
      const bit = base + (pixels[at] as number);
      const byte = bytes[Math.floor(bit / 8)] ?? 0;
      indices[at] = ((indices[at] as number) << 1) | ((byte >> (7 - (bit & 7))) & 1);
    }
  }
  return { width, height, indices };
}

/** The reverse of `decodeTile`. It leaves every other bit of `bytes` as it was. */
export function encodeTile(
  bytes: Uint8Array,
  format: TileFormat,
  number: number,
  indices: ArrayLike<number>,
): void {
  const { planes, pixels, increment } = format;
  planes.forEach((plane, order) => {
    pixels.forEach((pixel, at) => {
      const bit = number * increment + plane + pixel;
      const [byte, mask] = [Math.floor(bit / 8), 0x80 >> (bit & 7)];
      const isSet = ((indices[at] as number) >> (planes.length - 1 - order)) & 1;
      bytes[byte] = ((bytes[byte] as number) & ~mask) | (isSet ? mask : 0);
    });
  });
}

/** Rotates a tile clockwise, for a game whose monitor stands on its side. */
export function turnTile(tile: Tile, quarters: number): Tile {
  if (quarters === 0) return tile;
  const { width, height } = tile;
  const indices = new Uint8Array(width * height).map(
    (_, at) => tile.indices[(height - 1 - (at % height)) * width + Math.floor(at / height)] as number,
  );
  return turnTile({ width: height, height: width, indices }, quarters - 1);
}

/** Makes a palette from black to white, in the pixel format of `Picture`. */
export function greys(depth: number): Uint32Array {
  const top = 2 ** depth - 1;
  return new Uint32Array(top + 1).map(
    (_, index) => 0xff000000 | (Math.round((255 * index) / top) * 0x010101),
  );
}

/** Fills the lines between tiles and the cells after the last, and stands for an index that the palette lacks. */
export const SHEET_BACKGROUND = 0xff603060;

export interface SheetOptions {
  columns: number;
  /** Pixels between tiles, whatever the scale. */
  gap?: number;
  scale?: number;
}

export function drawSheet(tiles: Tile[], palette: ArrayLike<number>, options: SheetOptions): Picture {
  const { gap = 0, scale = 1 } = options;
  const [first] = tiles;
  if (!first) throw new CallError("There are no tiles to draw.");
  const columns = Math.min(options.columns, tiles.length);
  const [across, down] = [first.width * scale + gap, first.height * scale + gap];
  const sheet = blankPicture(columns * across - gap, Math.ceil(tiles.length / columns) * down - gap);
  sheet.pixels.fill(SHEET_BACKGROUND);
  tiles.forEach(({ width, height, indices }, cell) => {
    const corner = Math.floor(cell / columns) * down * sheet.width + (cell % columns) * across;
    for (let y = 0; y < height * scale; y++) {
      const row = Math.floor(y / scale) * width;
      for (let x = 0; x < width * scale; x++) {
        const index = indices[row + Math.floor(x / scale)] as number;
        sheet.pixels[corner + y * sheet.width + x] = palette[index] ?? SHEET_BACKGROUND;
      }
    }
  });
  return sheet;
}
