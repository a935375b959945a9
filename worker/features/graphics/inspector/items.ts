/** Describes sprites and cells in words for a person. */

import { hexDigits } from "../../../base/hex.ts";
import type { Picture } from "../../../formats/pictures/picture.ts";
import type { Tile } from "../../../formats/pictures/tiles.ts";
import type {
  Matrix,
  Placement,
  Point,
  Scene,
  Sprite,
  TileLayer,
  TileSet,
} from "../../../platforms/contract/video-chip.ts";
import { drawSprite, joinTiles } from "../../../platforms/shared/compositor.ts";
import { locateTile } from "../pixel-view.ts";
import { describeSprite } from "../sprite-view.ts";
import type { Facts, GraphicsItem, Size } from "./figures.ts";
import { cellParts, type Lookup, spriteParts } from "./parts.ts";

export const pointText = ({ x, y }: Point) => `${x}, ${y}`;
export const sizeText = ({ width, height }: Size) => `${width} × ${height}`;
export const matrixText = (matrix: Matrix) => matrix.map((value) => Number(value.toFixed(3))).join(", ");

export function paint({ width, height, indices }: Tile, colours: ArrayLike<number>): Picture {
  return { width, height, pixels: Uint32Array.from(indices, (index) => colours[index] ?? 0) };
}

/** Says where a tile is kept, and where `rom` has the same bytes. */
export function tileFacts(set: TileSet, tile: number, rom: Uint8Array): Facts {
  const { place, inRom } = locateTile(set, tile, rom);
  return { "Tile data": place, "In the ROM": inRom?.join(" ") || undefined };
}

function placementFacts(placement: Placement, rom: Uint8Array): Facts {
  const { tile, tiles, set, palette, priority, flipX, flipY, place } = placement;
  return {
    Tile: `$${hexDigits(tile)} of ${set.name}`,
    Palette: palette.name,
    Priority: priority,
    Flipped: [flipX && "across", flipY && "down"].filter(Boolean).join(" and ") || undefined,
    Entry: place,
    ...tileFacts(set, tiles?.[0]?.[0] ?? tile, rom),
  };
}

/** Turns "linesCut" into "Lines cut". */
const wordsOf = (name: string) =>
  name.charAt(0).toUpperCase() + name.slice(1).replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);

export function spriteItem(sprite: Sprite, scene: Scene, lookup: Lookup): Omit<GraphicsItem, "boxes"> {
  const { hidden, linesLost } = describeSprite(sprite, scene);
  const details = Object.entries({ ...sprite.details, linesLost }).map(([name, value]) => [
    wordsOf(name),
    typeof value === "boolean" ? (value ? "yes" : "no") : value,
  ]);
  return {
    title: `Sprite ${sprite.index}${hidden ? `, ${hidden}` : ""}`,
    picture: drawSprite(sprite),
    facts: {
      Position: pointText(sprite),
      Size: sizeText(sprite),
      ...placementFacts(sprite, lookup.rom),
      Matrix: sprite.matrix && matrixText(sprite.matrix),
      ...Object.fromEntries(details),
    },
    parts: spriteParts(sprite, lookup),
  };
}

/** `point` is a pixel of the layer. */
export function cellItem(layer: TileLayer, point: Point, lookup: Lookup): Omit<GraphicsItem, "boxes"> {
  const [column, row] = [Math.floor(point.x / layer.cellWidth), Math.floor(point.y / layer.cellHeight)];
  const placement = layer.cell(column, row);
  const colours = placement.palette.colours.map((colour, index) =>
    index || layer.drawsColourZero ? colour : 0,
  );
  return {
    title: `Layer ${layer.name}, column ${column}, row ${row}`,
    picture: paint(joinTiles(placement), colours),
    facts: placementFacts(placement, lookup.rom),
    parts: cellParts(placement, layer, lookup),
  };
}
