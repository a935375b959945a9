/** Lists the bytes of memory that make an item, so that the page can ask where they came from. */

import type { Emulator } from "../../../engine/emulator/emulator.ts";
import { TILE_LAYOUTS, type TileLayoutName } from "../../../formats/pictures/tiles.ts";
import type { DataPaths, PixelPart } from "../../../platforms/contract/data-paths.ts";
import type {
  Palette,
  Placement,
  RegionOffset,
  Sprite,
  TileLayer,
} from "../../../platforms/contract/video-chip.ts";

/** What describing an item needs besides the scene. */
export interface Lookup {
  /** The ROM in which to look for a tile's bytes. */
  rom: Uint8Array;
  emulator: Pick<Emulator, "bus">;
  entries: DataPaths["entries"];
}

/** Tiles that follow each other in memory are one part. */
export function tileParts(place: RegionOffset, format: TileLayoutName, numbers: number[]): PixelPart[] {
  const length = TILE_LAYOUTS[format].increment / 8;
  const parts: PixelPart[] = [];
  for (const number of [...new Set(numbers)].sort((a, b) => a - b)) {
    const [last, offset] = [parts.at(-1), place.offset + number * length];
    if (last && last.offset + last.length === offset) last.length += length;
    else parts.push({ part: "tile", region: place.region, offset, length, format });
  }
  return parts;
}

function placementParts(placement: Placement, part: "sprite" | "map", ranges: [number, number][] = []) {
  const { set, tile, tiles = [[tile]], place } = placement;
  return [
    ...tileParts(set.place, set.format, tiles.flat()),
    ...ranges.map(([offset, length]) => ({ part, region: place.region, offset, length })),
  ];
}

export function spriteParts(sprite: Sprite, { entries }: Lookup): PixelPart[] {
  return placementParts(sprite, "sprite", entries?.sprite(sprite.place.offset));
}

export function cellParts(cell: Placement, layer: TileLayer, { entries, emulator }: Lookup): PixelPart[] {
  return placementParts(cell, "map", entries?.map(cell.place.offset, layer, emulator.bus));
}

export function colourParts({ place }: Palette, index: number, { entries, emulator }: Lookup): PixelPart[] {
  if (!place || !entries) return [];
  const [offset, length] = entries.colour(place.offset, index, emulator.bus);
  return [{ part: "colour", region: place.region, offset, length }];
}
