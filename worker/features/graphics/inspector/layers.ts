/** Shows a whole background layer, or the screen cut into that layer's cells. */

import { hexDigits } from "../../../base/hex.ts";
import { Drawing } from "../../../formats/pictures/drawing.ts";
import type { Layer, Point, Scene } from "../../../platforms/contract/video-chip.ts";
import { drawLayer, layerPoint } from "../../../platforms/shared/compositor.ts";
import { type Band, bandAt, composeBands } from "../beam.ts";
import { cellAt } from "../grid-view.ts";
import { shownLayer, windowEdge } from "../layer-view.ts";
import { rgbText } from "../palette-view.ts";
import type { VideoSnapshot } from "../snapshot.ts";
import { placeText } from "../view.ts";
import {
  type Box,
  cellBox,
  type Figure,
  type GraphicsItem,
  menuOf,
  ruled,
  type Size,
  type View,
  type ViewRequest,
  wholeOf,
} from "./figures.ts";
import { cellItem, matrixText, pointText, sizeText, spriteItem } from "./items.ts";
import type { Lookup } from "./parts.ts";
import { spritesAt } from "./sprites.ts";

const [MAP, SCREEN] = ["Layer", "Screen"];
const PIXEL = { width: 1, height: 1 };
/** With more bands than this, as in a wavy picture, the grid keeps to the first one's scroll. */
const MOST_BANDS = 6;

const cellSize = (layer: Layer): Size =>
  layer.kind === "tiles" ? { width: layer.cellWidth, height: layer.cellHeight } : PIXEL;

const dotAt = ({ x, y }: Point): Box => ({ x: x + 0.5, y: y + 0.5, width: 0, height: 0 });

function chooseLayer({ layers }: Scene, wanted: string) {
  const names = layers.map(({ name, enabled }) => [name, enabled ? name : `${name} (off)`]);
  const menu = menuOf(Object.fromEntries(names), wanted, layers.find(({ enabled }) => enabled)?.name);
  return { menus: { layer: menu }, layer: layers.find(({ name }) => name === menu.chosen) };
}

const NO_LAYERS: View = { summary: "This mode has no layers.", figures: [], find: () => [] };

function summaryOf(layer: Layer): string {
  const { scroll, scrollsBy, matrix, place } = layer;
  const made =
    layer.kind === "tiles" ? `in cells of ${sizeText(cellSize(layer))}` : `of ${layer.bitsPerPixel} bits`;
  const scrolled = `Scrolled to ${pointText(scroll)}${scrollsBy ? `, and by ${scrollsBy}` : ""}.`;
  return `${sizeText(layer)} pixels ${made}, at ${placeText(place)}. ${scrolled}${matrix ? ` Matrix ${matrixText(matrix)}.` : ""}`;
}

/** `point` is a pixel of the layer. */
function itemIn(layer: Layer, point: Point, lookup: Lookup): Omit<GraphicsItem, "boxes"> {
  if (layer.kind === "tiles") return cellItem(layer, point, lookup);
  const colour = layer.colourAt(point.x, point.y);
  const offset = layer.place.offset + ((point.y * layer.width + point.x) * layer.bitsPerPixel) / 8;
  return {
    title: `Layer ${layer.name}, pixel ${pointText(point)}`,
    picture: new Drawing(1, 1, colour),
    facts: { "Shown as": colour ? `#${rgbText(colour)}` : "transparent", Entry: { ...layer.place, offset } },
    parts: [
      {
        part: "bitmap",
        ...layer.place,
        offset: Math.floor(offset),
        length: Math.ceil(layer.bitsPerPixel / 8),
      },
    ],
  };
}

export function backgroundView({ scene, bands }: VideoSnapshot, request: ViewRequest, lookup: Lookup): View {
  const { layer, menus } = chooseLayer(scene, request.layer);
  if (!layer) return NO_LAYERS;
  const step = cellSize(layer);
  const marks = windowEdge(bands, layer.name).map(dotAt);
  const rules = layer.kind === "tiles" ? ruled(wholeOf(layer), step) : [];
  return {
    summary: summaryOf(layer),
    menus,
    figures: [{ name: MAP, picture: drawLayer(layer, scene.backdrop), step, marks, rules }],
    find: (spot) =>
      spot.x < layer.width && spot.y < layer.height
        ? [{ ...itemIn(layer, spot, lookup), boxes: { [MAP]: cellBox(spot, step) } }]
        : [],
  };
}

/** Returns the box of the cell at a pixel of the screen, ignoring any rotation of the layer. */
function boxOnScreen(layer: Layer, screen: Point, { x, y }: Point): Box {
  const { width, height } = cellSize(layer);
  return { x: screen.x - (x % width), y: screen.y - (y % height), width, height };
}

/** Lines that move with the layer, and each cell's tile. */
function gridOver(bands: Band[], name: string): Required<Pick<Figure, "rules" | "labels">> {
  const first = bandAt(bands, 0);
  const parts = bands.length > MOST_BANDS ? [{ ...first, bottom: first.scene.height }] : bands;
  const grids = parts.flatMap((band) => {
    const layer = shownLayer(band, name);
    if (layer?.kind !== "tiles") return [];
    const cell = cellSize(layer);
    const area = { x: 0, y: band.top, width: band.scene.width, height: band.bottom - band.top };
    const rules = ruled(area, cell, layer.matrix ? area : { x: -layer.scroll.x, y: -layer.scroll.y });
    const columns = rules.filter(({ width }) => width === 0);
    const labels = rules
      .filter(({ y, height }) => height === 0 && y + cell.height / 2 < band.bottom)
      .flatMap(({ y }) => {
        const middle = y + cell.height / 2;
        const shown = shownLayer(bandAt(bands, middle), name);
        return columns.flatMap(({ x }) => {
          const found = cellAt(shown, Math.min(x + cell.width / 2, area.width - 1), middle);
          return found ? { x, y, text: hexDigits(found.placement.tile) } : [];
        });
      });
    return { rules, labels };
  });
  return { rules: grids.flatMap(({ rules }) => rules), labels: grids.flatMap(({ labels }) => labels) };
}

function onlyLayer({ scene, ...lines }: Band, name: string): Band {
  const layers = scene.layers.filter((layer) => layer.name === name);
  return { ...lines, scene: { ...scene, layers, spritesEnabled: false } };
}

export function gridView(snapshot: VideoSnapshot, request: ViewRequest, lookup: Lookup): View {
  const { scene, bands } = snapshot;
  const { layer, menus } = chooseLayer(scene, request.layer);
  if (!layer) return NO_LAYERS;
  const { name } = layer;
  const { rules, labels } = gridOver(bands, name);
  const counts = new Map<string, number>();
  for (const { text } of labels) counts.set(text, (counts.get(text) ?? 0) + 1);
  const [commonest] = [...counts].sort(([, a], [, b]) => b - a);
  const step = cellSize(layer);
  const figure: Figure = {
    name: SCREEN,
    picture: request.alone ? composeBands(bands.map((band) => onlyLayer(band, name))) : snapshot.picture,
    step,
    rules,
    labels: labels.filter(({ text }) => text !== commonest?.[0]),
    labelSize: step.width / 2,
  };
  return {
    summary: commonest
      ? `Cells with no number have tile $${commonest[0]}.`
      : `No tile of ${name} is on the screen.`,
    menus,
    figures: [figure],
    find(spot) {
      const band = bandAt(bands, spot.y);
      if (spot.x >= band.scene.width || spot.y >= band.scene.height) return [];
      const others = request.alone ? [] : band.scene.layers.filter((other) => other.name !== name);
      const cells = [layer, ...others].flatMap((each) => {
        const shown = shownLayer(band, each.name);
        const point = shown && layerPoint(shown, spot.x, spot.y);
        return point
          ? { ...itemIn(shown, point, lookup), boxes: { [SCREEN]: boxOnScreen(shown, spot, point) } }
          : [];
      });
      const { sprites } = request.alone ? { sprites: [] } : spritesAt(snapshot, spot);
      return [
        ...cells,
        ...sprites.map((sprite) => ({ ...spriteItem(sprite, band.scene, lookup), boxes: {} })),
      ];
    },
  };
}
