/** Finds the bytes that make one pixel of the screen: those of what is really drawn there, and not of what is behind it. */

import type { Bus } from "../../base/memory/bus.ts";
import { TILE_LAYOUTS } from "../../formats/pictures/tiles.ts";
import type { DataPaths, PixelPart, PixelSource } from "../../platforms/contract/data-paths.ts";
import type {
  BitmapLayer,
  LayerPixel,
  Placement,
  Point,
  Scene,
  Sprite,
} from "../../platforms/contract/video-chip.ts";
import { frontPixel, layerPoint } from "../../platforms/shared/compositor.ts";

type Entries = NonNullable<DataPaths["entries"]>;

/** `point` is in the cell or the sprite as it is shown. */
function tileUnder({ set, tile, tiles = [[tile]], flipX, flipY }: Placement, point: Point) {
  const { width, height, increment } = TILE_LAYOUTS[set.format];
  const [column, row] = [Math.floor(point.x / width), Math.floor(point.y / height)];
  const number = tiles.at(flipY ? -1 - row : row)?.at(flipX ? -1 - column : column) ?? tile;
  const length = increment / 8;
  return {
    number,
    part: {
      part: "tile",
      ...set.place,
      offset: set.place.offset + number * length,
      length,
      format: set.format,
    } as const,
  };
}

function inSprite(sprite: Sprite, { x, y }: Point): Point {
  const inBox = { x: x - sprite.x, y: y < sprite.y ? y + (sprite.wrapsAt ?? 0) - sprite.y : y - sprite.y };
  return sprite.pointAt?.(inBox.x, inBox.y) ?? inBox;
}

function colourParts(
  entries: Entries,
  bus: Bus,
  place: Placement["palette"]["place"],
  index: number,
): PixelPart[] {
  if (!place) return [];
  const [offset, length] = entries.colour(place.offset, index, bus);
  return [{ part: "colour", region: place.region, offset, length }];
}

const PALETTE = { region: "palette", offset: 0 };

function ofBitmap(entries: Entries, bus: Bus, layer: BitmapLayer, { x, y }: Point): PixelSource {
  const length = layer.bitsPerPixel / 8;
  const offset = layer.place.offset + (y * layer.width + x) * length;
  const index = length === 1 ? bus.region(layer.place.region).bytes[offset] : undefined;
  return {
    drawn: { layer: layer.name, colourIndex: index },
    parts: [
      { part: "bitmap", ...layer.place, offset, length },
      ...(index === undefined ? [] : colourParts(entries, bus, PALETTE, index)),
    ],
  };
}

function ofFront(entries: Entries, bus: Bus, { sprite, layer, index }: LayerPixel, at: Point): PixelSource {
  const describe = (
    placement: Placement,
    point: Point,
    part: "sprite" | "map",
    ranges: [number, number][],
  ) => {
    const tile = tileUnder(placement, point);
    const { region } = placement.place;
    return {
      drawn: { tile: tile.number, palette: placement.palette.name, colourIndex: index },
      parts: [
        tile.part,
        ...ranges.map(([offset, length]) => ({ part, region, offset, length })),
        ...colourParts(entries, bus, placement.palette.place, index),
      ],
    };
  };
  if (sprite) {
    const { drawn, parts } = describe(
      sprite,
      inSprite(sprite, at),
      "sprite",
      entries.sprite(sprite.place.offset),
    );
    return { drawn: { sprite: sprite.index, ...drawn }, parts };
  }
  const point = layer && layerPoint(layer, at.x, at.y);
  if (!layer || !point) throw new Error("A pixel that is drawn has neither a sprite nor a layer.");
  if (layer.kind === "bitmap") return ofBitmap(entries, bus, layer, point);
  const [column, row] = [Math.floor(point.x / layer.cellWidth), Math.floor(point.y / layer.cellHeight)];
  const cell = layer.cell(column, row);
  const inCell = { x: point.x % layer.cellWidth, y: point.y % layer.cellHeight };
  const { drawn, parts } = describe(cell, inCell, "map", entries.map(cell.place.offset, layer, bus));
  return { drawn: { layer: layer.name, column, row, ...drawn }, parts };
}

export function pixelSource(scene: Scene, entries: Entries, bus: Bus, at: Point): PixelSource {
  const front = frontPixel(scene, at.x, at.y);
  if (front) return ofFront(entries, bus, front, at);
  const index = entries.backdrop(bus);
  return {
    drawn: { layer: "backdrop" },
    parts: index === undefined ? [] : colourParts(entries, bus, PALETTE, index),
  };
}
