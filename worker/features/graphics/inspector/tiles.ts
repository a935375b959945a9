/** A sheet of a chip's tile set, or of any region of memory. */

import { hexDigits } from "../../../base/hex.ts";
import { type Bus, readSpan } from "../../../base/memory/bus.ts";
import { Drawing } from "../../../formats/pictures/drawing.ts";
import {
  decodeTile,
  TILE_LAYOUTS,
  type TileLayoutName,
  tileFormat,
} from "../../../formats/pictures/tiles.ts";
import type { Placement, Scene, TileSet } from "../../../platforms/contract/video-chip.ts";
import { spritesOnScreen } from "../sprite-view.ts";
import { colouringInUse, colouringNamed, GREY } from "../tile-view.ts";
import { cellsOf, placeText } from "../view.ts";
import { cellBox, menuOf, ruled, type View, type ViewRequest, wholeOf } from "./figures.ts";
import { paint, sizeText, tileFacts } from "./items.ts";
import { tileParts } from "./parts.ts";

const FIGURE = "Tiles";
const REGION = "region:";
const AS_USED = "as used";
const PAGE_TILES = 512;
const MOST_USERS = 6;

export interface TileSources {
  scene: Scene | undefined;
  bus: Bus;
  rom: Uint8Array;
  romFormat: TileLayoutName;
}

const sameNames = (names: string[]) => Object.fromEntries(names.map((name) => [name, name]));

function usersOf(scene: Scene, set: TileSet, number: number): string {
  const uses = ({ set: its, tile, tiles = [[tile]] }: Placement) =>
    its === set && tiles.some((row) => row.includes(number));
  const layers = scene.layers.flatMap((layer) => {
    if (layer.kind !== "tiles" || !layer.enabled) return [];
    const cells = cellsOf(layer).filter(uses).length;
    return cells > 0 ? `${cells} ${cells > 1 ? "cells" : "cell"} of ${layer.name}` : [];
  });
  const sprites = spritesOnScreen(scene).filter(uses);
  const users = [...layers, ...sprites.map(({ index }) => `sprite ${index}`)];
  return users.slice(0, MOST_USERS).join(", ") + (users.length > MOST_USERS ? " and more" : "") || "nothing";
}

function pageOf(bus: Bus, name: string, wanted: number, format: TileLayoutName) {
  const region = bus.region(name);
  const pages = { size: (PAGE_TILES * TILE_LAYOUTS[format].increment) / 8, total: region.bytes.length };
  const offset = Math.min(wanted, pages.total);
  const bytes = readSpan({ region, offset, length: Math.min(pages.size, pages.total - offset) });
  return { bytes, place: { region: name, offset }, pages };
}

export function tilesView({ scene, bus, rom, romFormat }: TileSources, request: ViewRequest): View {
  const regions = bus.regions.filter(({ kind, bytes }) => kind !== "registers" && bytes.length > 0);
  const source = menuOf(
    {
      ...sameNames(scene?.tileSets.map(({ name }) => name) ?? []),
      ...Object.fromEntries(regions.map(({ name }) => [REGION + name, `memory: ${name}`])),
    },
    request.source,
  );
  const set = scene?.tileSets.find(({ name }) => name === source.chosen);
  const formats = menuOf(sameNames(Object.keys(TILE_LAYOUTS)), request.format, romFormat);
  const name = set?.format ?? (formats.chosen as TileLayoutName);
  const { bytes, place, pages } = set
    ? { ...set, pages: undefined }
    : pageOf(bus, source.chosen.slice(REGION.length), request.offset, name);
  const format = tileFormat(TILE_LAYOUTS[name], bytes.length);

  const palettes = [...(set ? [AS_USED] : []), GREY, ...(scene?.palettes.map((it) => it.name) ?? [])];
  const palette = menuOf(sameNames(palettes), request.palette);
  const colouring =
    scene && set && palette.chosen === AS_USED
      ? colouringInUse(scene, set)
      : colouringNamed(scene, palette.chosen, format.planes.length);
  const draw = (number: number) => paint(decodeTile(bytes, format, number), colouring(number));

  const { columns } = request;
  const stack = request.tall ? 2 : 1;
  const step = { width: format.width, height: format.height };
  const rows = Math.max(1, Math.ceil(format.total / columns / stack)) * stack;
  const numberAt = (column: number, row: number) =>
    (row - (row % stack)) * columns + column * stack + (row % stack);
  const picture = new Drawing(columns * step.width, rows * step.height, 0);
  for (let at = 0; at < columns * rows; at++) {
    const [column, row] = [at % columns, Math.floor(at / columns)];
    const number = numberAt(column, row);
    if (number < format.total) picture.paste(draw(number), column * step.width, row * step.height);
  }

  return {
    summary: `${format.total} tiles of ${sizeText(step)} and ${format.planes.length} bits a pixel, from ${placeText(place)}.`,
    menus: { source, palette, ...(!set && { format: formats }) },
    pages,
    figures: [{ name: FIGURE, picture, step, rules: ruled(wholeOf(picture), step) }],
    find(spot) {
      const tile = numberAt(Math.floor(spot.x / step.width), Math.floor(spot.y / step.height));
      if (tile >= format.total || spot.x >= picture.width) return [];
      const facts =
        scene && set
          ? { ...tileFacts(set, tile, rom), "Used by": usersOf(scene, set, tile) }
          : { "Tile data": { ...place, offset: place.offset + (tile * format.increment) / 8 } };
      return [
        {
          title: `Tile $${hexDigits(tile)}`,
          picture: draw(tile),
          facts,
          parts: tileParts(place, name, [tile]),
          boxes: { [FIGURE]: cellBox(spot, step) },
        },
      ];
    },
  };
}
