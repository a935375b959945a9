/** Draws a whole background layer, and marks the part of it that the screen shows. */
import { colour } from "../../formats/pictures/drawing.ts";
import type { Picture } from "../../formats/pictures/picture.ts";
import type { Layer, Point, Scene } from "../../platforms/contract/video-chip.ts";
import { drawLayer, layerPoint } from "../../platforms/shared/compositor.ts";
import type { Band } from "./beam.ts";
import { enlarged, placeText, type Style } from "./view.ts";

const WINDOW_INK = colour(0xff2bd6);
/** The list of splits is cut here, as a game may scroll each line on its own. */
const MOST_SPLITS = 16;

/** Returns the layer of this name, if it is switched on in this band. */
export function shownLayer({ scene }: Band, name: string): Layer | undefined {
  const layer = scene.layers.find((candidate) => candidate.name === name);
  return scene.enabled && layer?.enabled ? layer : undefined;
}

/** Lists the lines at which the layer's scroll changes, or it is switched on or off. */
function splitsOf(bands: Band[], name: string) {
  const splits = bands.map((band) => {
    const layer = shownLayer(band, name);
    return { line: band.top, ...(layer ? layer.scroll : { enabled: false }) };
  });
  const settings = splits.map((split) => JSON.stringify({ ...split, line: 0 }));
  return splits.filter((_, at) => settings[at] !== settings[at - 1]);
}

export function describeLayer(layer: Layer, bands: Band[]) {
  const { name, enabled, width, height, place, scroll, scrollsBy, matrix } = layer;
  const splits = splitsOf(bands, name);
  const made =
    layer.kind === "tiles"
      ? { cell: `${layer.cellWidth}x${layer.cellHeight}`, set: layer.cell(0, 0).set.name }
      : { bitsPerPixel: layer.bitsPerPixel };
  return {
    name,
    enabled,
    width,
    height,
    ...made,
    at: placeText(place),
    scroll,
    scrollsBy,
    matrix,
    splits: splits.length > 1 ? splits.slice(0, MOST_SPLITS) : undefined,
    splitCount: splits.length > MOST_SPLITS ? splits.length : undefined,
  };
}

/** The layer's pixels that lie at the edge of what the screen shows of it, however it wraps, splits or turns. */
export function windowEdge(bands: Band[], name: string): Point[] {
  const rows = bands.flatMap((band) => {
    const layer = shownLayer(band, name);
    return Array.from({ length: band.bottom - band.top }, (_, row) =>
      Array.from({ length: band.scene.width }, (_, x) => layer && layerPoint(layer, x, band.top + row)),
    );
  });
  // Lines that scroll one by one are a single wavy window, not many flat ones.
  const splits = splitsOf(bands, name).map(({ line }) => line);
  const cuts = new Set(splits.length > MOST_SPLITS ? [] : splits);
  return rows.flatMap((row, y) =>
    row.filter((point, x): point is Point => {
      const isInside = row[x - 1] && row[x + 1] && rows[y - 1]?.[x] && rows[y + 1]?.[x];
      return point !== undefined && (!isInside || cuts.has(y) || cuts.has(y + 1));
    }),
  );
}

export function drawScrollWindow(
  layer: Layer,
  scene: Scene,
  bands: Band[],
  { scale, labels }: Style,
): Picture {
  const drawing = enlarged(drawLayer(layer, scene.backdrop), scale);
  for (const { x, y } of labels ? windowEdge(bands, layer.name) : [])
    drawing.fill(x * scale, y * scale, scale, scale, WINDOW_INK);
  return drawing;
}
