/** The screen as tile numbers. */

import { hexDigits } from "../../base/hex.ts";
import { FAINT } from "../../formats/pictures/drawing.ts";
import type { Picture } from "../../formats/pictures/picture.ts";
import type { Layer, TileLayer } from "../../platforms/contract/video-chip.ts";
import { layerPoint } from "../../platforms/shared/compositor.ts";
import { times } from "../../platforms/shared/scene-parts.ts";
import { type Band, bandAt } from "./beam.ts";
import { shownLayer } from "./layer-view.ts";
import { enlarged, type Style, tag, tagWidth } from "./view.ts";

/** A shorter run takes no more characters when it is written out. */
const LEAST_RUN = 3;
const NOTHING = "--";

export interface Grid {
  layer: string;
  cellWidth: number;
  cellHeight: number;
  /** The tile numbers, row by row. A cell is undefined where the layer does not show. */
  tiles: (number | undefined)[][];
}

/** The map's cell that falls on a pixel of the screen. */
export function cellAt(layer: Layer | undefined, x: number, y: number) {
  const point = layer && layerPoint(layer, x, y);
  if (!point || layer.kind !== "tiles") return undefined;
  const [column, row] = [Math.floor(point.x / layer.cellWidth), Math.floor(point.y / layer.cellHeight)];
  return { column, row, placement: layer.cell(column, row) };
}

/** Cuts the screen into squares of the layer's cell size. Each gets the tile under its middle. */
export function gridOf({ name, cellWidth, cellHeight }: TileLayer, bands: Band[]): Grid {
  const { width, height } = bandAt(bands, 0).scene;
  const middles = (size: number, cell: number) =>
    times(Math.ceil(size / cell), (at) => Math.min(size - 1, at * cell + cell / 2));
  const tiles = middles(height, cellHeight).map((y) => {
    const layer = shownLayer(bandAt(bands, y), name);
    return middles(width, cellWidth).map((x) => cellAt(layer, x, y)?.placement.tile);
  });
  return { layer: name, cellWidth, cellHeight, tiles };
}

function runsOf(items: string[]): { item: string; first: number; count: number }[] {
  const starts = [...items.keys()].filter((at) => items[at] !== items[at - 1]);
  return starts.map((first, at) => ({
    item: items[first] as string,
    first,
    count: (starts[at + 1] ?? items.length) - first,
  }));
}

/** Writes the grid as text, such as "3-5: 00*12 1A 1B 00*18" for three rows that are alike. */
export function gridLines({ tiles }: Grid): string[] {
  const rows = tiles.map((row) =>
    runsOf(row.map((tile) => (tile === undefined ? NOTHING : hexDigits(tile))))
      .flatMap(({ item, count }) => (count < LEAST_RUN ? times(count, () => item) : `${item}*${count}`))
      .join(" "),
  );
  return runsOf(rows).map(
    ({ item, first, count }) => `${first}${count > 1 ? `-${first + count - 1}` : ""}: ${item}`,
  );
}

/** A number is written where it differs from the one on its left, which leaves more of the picture in sight. */
export function drawGrid(screen: Picture, grid: Grid, { scale, labels }: Style): Picture {
  const drawing = enlarged(screen, scale);
  if (!labels) return drawing;
  const [across, down] = [grid.cellWidth * scale, grid.cellHeight * scale];
  for (let x = 0; x < drawing.width; x += across) drawing.fill(x, 0, 1, drawing.height, FAINT);
  for (let y = 0; y < drawing.height; y += down) drawing.fill(0, y, drawing.width, 1, FAINT);
  const size =
    tagWidth(hexDigits(Math.max(...grid.tiles.flat().map((tile) => tile ?? 0))), 2) < across ? 2 : 1;
  for (const [row, tiles] of grid.tiles.entries()) {
    for (const [column, tile] of tiles.entries()) {
      if (tile === undefined || tile === tiles[column - 1]) continue;
      tag(drawing, hexDigits(tile), column * across, row * down, size);
    }
  }
  return drawing;
}
