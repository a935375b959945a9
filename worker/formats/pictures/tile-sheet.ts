/** Converts a ROM's tiles to a PNG to paint on, and back. */
import { encode } from "fast-png";
import { CallError, unknownName } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import { readIndexedPicture } from "./indexed-picture.ts";
import { rgbOf } from "./picture.ts";
import {
  decodeTile,
  drawSheet,
  encodeTile,
  greys,
  TILE_LAYOUTS,
  type TileLayout,
  tileFormat,
} from "./tiles.ts";

const COLUMNS = 16;

export function tileLayoutNamed(name: string): TileLayout {
  const found = Object.entries(TILE_LAYOUTS).find(([known]) => known.toLowerCase() === name.toLowerCase());
  if (!found) throw unknownName("tile format", name, Object.keys(TILE_LAYOUTS));
  return found[1];
}

/** The sheet has only whole rows, so that writing the picture back touches no other tile. */
function columnsFor(count: number): number {
  let columns = Math.min(count, COLUMNS);
  while (count % columns !== 0) columns--;
  return columns;
}

/** Makes an indexed PNG in greys, whose indices are those of the tiles. */
export function tilesToPng(bytes: Uint8Array, layout: TileLayout): { png: Uint8Array; tiles: number } {
  const format = tileFormat(layout, bytes.length);
  if (format.total === 0)
    throw new CallError(`A tile has ${layout.increment / 8} bytes. Give a "length" of one or more.`);
  const columns = columnsFor(format.total);
  if ((format.total / columns) * layout.height > limits.imageSide)
    throw new CallError(
      `${format.total} tiles would make a picture over ${limits.imageSide} pixels high. Read fewer, in rows of ${COLUMNS}.`,
    );
  const colours = [...greys(layout.planes.length)];
  const tiles = Array.from({ length: format.total }, (_, number) => decodeTile(bytes, format, number));
  const { width, height, pixels } = drawSheet(tiles, [...colours.keys()], { columns });
  const png = encode({
    width,
    height,
    data: Uint8Array.from(pixels),
    channels: 1,
    palette: colours.map(rgbOf),
  });
  return { png, tiles: tiles.length };
}

/** Returns the new start of `bytes`, holding the picture's tiles in rows from the top left. */
export function tilesFromPng(
  bytes: Uint8Array,
  png: Uint8Array,
  layout: TileLayout,
  palette: string[] | undefined,
): { bytes: Uint8Array; tiles: number; notes: string[] } {
  const { width, height, indices, note } = readIndexedPicture(png, layout.planes.length, palette);
  if (width % layout.width !== 0 || height % layout.height !== 0)
    throw new CallError(
      `The picture is ${width} by ${height}, which is not whole tiles of ${layout.width} by ${layout.height}. It can have no gaps between them.`,
    );
  const columns = width / layout.width;
  const tiles = columns * (height / layout.height);
  const format = tileFormat(layout, bytes.length);
  if (tiles > format.total)
    throw new CallError(
      `The picture has ${tiles} tiles, and the ROM has room for ${format.total} from there.`,
    );
  const replaced = bytes.slice(0, (tiles * layout.increment) / 8);
  for (let number = 0; number < tiles; number++) {
    const corner = Math.floor(number / columns) * layout.height * width + (number % columns) * layout.width;
    const tile = format.pixels.map(
      (_, at) => indices[corner + Math.floor(at / layout.width) * width + (at % layout.width)] as number,
    );
    encodeTile(replaced, format, number, tile);
  }
  return { bytes: replaced, tiles, notes: [note] };
}
