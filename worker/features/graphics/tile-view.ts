/** Sheets of tiles, in the colours that the game gives them. */

import { findNamed } from "../../base/errors.ts";
import { hexDigits } from "../../base/hex.ts";
import { Drawing, GLYPH_HEIGHT } from "../../formats/pictures/drawing.ts";
import type { Picture } from "../../formats/pictures/picture.ts";
import { checkScale } from "../../formats/pictures/png.ts";
import { drawSheet, greys, TILE_LAYOUTS, type Tile } from "../../formats/pictures/tiles.ts";
import type { Placement, Scene, TileSet } from "../../platforms/contract/video-chip.ts";
import { times } from "../../platforms/shared/scene-parts.ts";
import { spritesOnScreen } from "./sprite-view.ts";
import { cellsOf, type Style, tagWidth } from "./view.ts";

export const GREY = "grey";

/** The colours of the tile with this number. */
export type Colouring = (tile: number) => ArrayLike<number>;

/** If the named palette has too few colours for the tiles, those of the following palettes are added. */
export function colouringNamed(scene: Scene | undefined, name: string, depth: number): Colouring {
  const palettes = [{ name: GREY, colours: greys(depth) }, ...(scene?.palettes ?? [])];
  const first = palettes.indexOf(findNamed("palette", palettes, name));
  const colours = palettes.slice(first).flatMap((palette) => [...palette.colours]);
  return () => colours;
}

/** Colours each tile as a sprite or a map uses it. Others get the set's own palette, or greys if that is all one colour. */
export function colouringInUse(scene: Scene, set: TileSet): Colouring {
  const used = new Map<number, Uint32Array>();
  const isTelling = (colours: Uint32Array) => colours.some((colour) => colour !== colours[0]);
  const note = ({ set: its, tile, tiles = [[tile]], palette: { colours } }: Placement) => {
    if (its !== set || !isTelling(colours)) return;
    for (const number of tiles.flat()) if (!used.has(number)) used.set(number, colours);
  };
  spritesOnScreen(scene).forEach(note);
  for (const layer of scene.layers) if (layer.kind === "tiles" && layer.enabled) cellsOf(layer).forEach(note);
  const { colours } = set.palette;
  const otherwise = isTelling(colours) ? colours : greys(TILE_LAYOUTS[set.format].planes.length);
  return (tile) => used.get(tile) ?? otherwise;
}

export interface Sheet {
  tiles: Tile[];
  /** The number of the first tile. */
  first: number;
  columns: number;
  colouring: Colouring;
}

/** Labels rows and columns so that a tile's number is the sum of its two labels. */
export function drawTiles({ tiles, first, colouring, ...sheet }: Sheet, { scale, labels }: Style): Picture {
  const { width, height } = tiles[0] as Tile;
  const columns = Math.min(sheet.columns, tiles.length);
  const rows = Math.ceil(tiles.length / columns);
  checkScale({ width: columns * width, height: rows * height }, scale);
  const size = scale < 2 ? 1 : 2;
  const rowNames = times(rows, (row) => hexDigits(first + row * columns));
  const [left, top, gap] = labels
    ? [tagWidth(rowNames.at(-1) ?? "", size) + size, (GLYPH_HEIGHT + 2) * size, 1]
    : [0, 0, 0];
  const [across, down] = [width * scale + gap, height * scale + gap];
  const drawing = new Drawing(left + columns * across, top + rows * down);
  for (const [at, tile] of tiles.entries()) {
    const picture = drawSheet([tile], colouring(first + at), { columns: 1, scale });
    drawing.paste(picture, left + (at % columns) * across, top + Math.floor(at / columns) * down);
  }
  if (!labels) return drawing;
  for (const [row, name] of rowNames.entries())
    drawing.text(name, size, top + row * down + size, { scale: size });
  for (let column = 0; column < columns; column++)
    drawing.text(hexDigits(column, 1), left + column * across + 1, size, { scale: size });
  return drawing;
}

/** Lists the tiles that are not blank, such as "00-3F 41". */
export function rangesInUse({ tiles, first }: Pick<Sheet, "tiles" | "first">): string {
  const isUsed = [...tiles.map(({ indices }) => Array.prototype.some.call(indices, Boolean)), false];
  return [...isUsed.keys()]
    .filter((at) => isUsed[at] && !isUsed[at - 1])
    .map((start) => {
      const last = isUsed.indexOf(false, start) - 1;
      return hexDigits(first + start) + (last > start ? `-${hexDigits(first + last)}` : "");
    })
    .join(" ");
}

/** Writes each line of a tile as its colour indices in hex. */
export function tileText({ width, height, indices }: Tile, depth: number): string[] {
  return times(height, (y) =>
    times(width, (x) => hexDigits(indices[y * width + x] as number, Math.ceil(depth / 4))).join(""),
  );
}
