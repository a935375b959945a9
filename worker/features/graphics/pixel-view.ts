/** What is drawn at one pixel of the screen, and where its bytes are kept. */

import { equalBytes } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import { TILE_LAYOUTS } from "../../formats/pictures/tiles.ts";
import type { Placement, Point, TileSet } from "../../platforms/contract/video-chip.ts";
import { type Band, bandAt } from "./beam.ts";
import { cellAt } from "./grid-view.ts";
import { shownLayer } from "./layer-view.ts";
import { spritesOnScreen } from "./sprite-view.ts";
import { placementFields, placeText } from "./view.ts";

const MOST_COPIES = 4;

/** Bytes that are all alike are found anywhere, so they are not looked for. */
function copiesIn(rom: Uint8Array, bytes: Uint8Array): string[] | undefined {
  const key = bytes.findIndex((byte) => byte !== bytes[0]);
  if (key < 0) return undefined;
  const copies: string[] = [];
  const next = (from: number) => rom.indexOf(bytes[key] as number, from);
  for (let at = next(key); at >= 0 && copies.length < MOST_COPIES; at = next(at + 1)) {
    const start = at - key;
    if (rom[start] === bytes[0] && equalBytes(rom.subarray(start, start + bytes.length), bytes))
      copies.push(formatAddress(start));
  }
  return copies;
}

/** Finds where a tile is in video memory, and where the ROM file has the same bytes. */
export function locateTile({ format, place, bytes }: TileSet, tile: number, rom: Uint8Array) {
  const size = TILE_LAYOUTS[format].increment / 8;
  const inRom = copiesIn(rom, bytes.subarray(tile * size, (tile + 1) * size));
  return { place: { ...place, offset: place.offset + tile * size }, inRom };
}

/** Describes a sprite or a cell, with where its first tile is kept. */
function trace(placement: Placement, rom: Uint8Array) {
  const { place, inRom } = locateTile(placement.set, placement.tiles?.[0]?.[0] ?? placement.tile, rom);
  return { ...placementFields(placement), tileAt: placeText(place), inRom };
}

/** The sprites whose boxes hold the pixel, then each layer's cell. */
export function describePixel(bands: Band[], { x, y }: Point, rom: Uint8Array) {
  const band = bandAt(bands, y);
  const { scene } = band;
  if (x >= scene.width || y >= scene.height)
    throw new CallError(`(${x}, ${y}) is outside the screen, which is ${scene.width} by ${scene.height}.`);
  const sprites = spritesOnScreen(scene).filter((sprite) => {
    const row = y < sprite.y ? y + (sprite.wrapsAt ?? Infinity) - sprite.y : y - sprite.y;
    return scene.spritesEnabled && x >= sprite.x && x < sprite.x + sprite.width && row < sprite.height;
  });
  const cells = scene.layers.flatMap(({ name }) => {
    const cell = cellAt(shownLayer(band, name), x, y);
    return cell ? { layer: name, column: cell.column, row: cell.row, ...trace(cell.placement, rom) } : [];
  });
  return [...sprites.map((sprite) => ({ sprite: sprite.index, ...trace(sprite, rom) })), ...cells];
}
