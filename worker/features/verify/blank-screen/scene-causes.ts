/** Why a video chip that is switched on shows nothing, found by drawing its scene with one thing changed at a time. */

import { dollars } from "../../../base/hex.ts";
import {
  type BlackScreen,
  type Cause,
  found,
  isUniform,
  when,
} from "../../../platforms/contract/black-screen.ts";
import type { Layer, Placement, Scene, TileLayer } from "../../../platforms/contract/video-chip.ts";
import { compose, drawLayer } from "../../../platforms/shared/compositor.ts";
import { cellsOf } from "../../graphics/view.ts";
import { isBlank } from "./is-blank.ts";

type Fixes = NonNullable<BlackScreen["fixes"]>;

/** A palette in which no two colours are alike, and none is transparent. */
const FALSE_COLOURS = new Uint32Array(256).map((_, index) => index + 1);

function recoloured<Kind extends Placement>(placement: Kind): Kind {
  return { ...placement, palette: { ...placement.palette, colours: FALSE_COLOURS } };
}

function inFalseColours(layer: Layer): Layer {
  if (layer.kind === "bitmap") return { ...layer, colourAt: (x, y) => Math.sign(layer.colourAt(x, y)) };
  return { ...layer, cell: (column, row) => recoloured(layer.cell(column, row)) };
}

function tilesNamedBy(layer: TileLayer): Set<number> {
  return new Set(cellsOf(layer).map(({ tile }) => tile));
}

/** This can be checked even while the display is off. */
export function unwrittenPalette({ palettes }: Scene, fixes: Fixes): Cause | false {
  const raw = palettes.flatMap((palette) => palette.raw);
  return when(
    raw.length > 0 && isUniform(raw),
    "emptyPalette",
    `All ${raw.length} colours of the palette are ${dollars(raw[0] ?? 0)}.`,
    fixes.palette,
  );
}

function missingTiles(scene: Scene, layers: TileLayer[], fixes: Fixes): Cause[] {
  const maps = layers.map((layer) => ({ name: layer.name, tiles: [...tilesNamedBy(layer)] }));
  const varied = maps.find(({ tiles }) => tiles.length > 1);
  if (varied) {
    const seen = `The map of layer "${varied.name}" names ${varied.tiles.length} different tiles, but there is nothing in them to tell apart.`;
    return [{ cause: "noTiles", seen, fix: fixes.tiles }];
  }
  const sameTile = maps.map(({ name, tiles }) => `Every cell of layer "${name}" is tile ${tiles[0]}.`);
  return found([
    when(
      scene.tileSets.every(({ bytes }) => isUniform(bytes)),
      "noTiles",
      "Tile memory holds no tile.",
      fixes.tiles,
    ),
    when(true, "emptyMap", `${sameTile.join(" ")} No sprite shows.`, fixes.map),
  ]);
}

export function sceneCauses(scene: Scene, fixes: Fixes): Cause[] {
  if (!scene.enabled || !isBlank(compose(scene))) return [];
  const layers = scene.layers.filter(({ enabled }) => enabled).map(inFalseColours);
  const unwritten = unwrittenPalette(scene, fixes);
  if (!isBlank(compose({ ...scene, layers, sprites: scene.sprites.map(recoloured) }))) {
    const seen = "Something is drawn, but all the colours that it uses look the same.";
    return [unwritten || { cause: "emptyPalette", seen, fix: fixes.palette }];
  }
  if (layers.length === 0) {
    const seen = "No background layer is on, and no sprite shows.";
    return found([{ cause: "layersOff", seen, fix: fixes.layers }, unwritten]);
  }
  const hidden = layers.find((layer) => !isUniform(drawLayer(layer).pixels));
  if (hidden) {
    const seen = `Layer "${hidden.name}" has something drawn in it, but not where the screen is, at (${hidden.scroll.x}, ${hidden.scroll.y}).`;
    const fix = "Set its scroll after filling the map. graphics shows the whole layer with the screen on it.";
    return found([{ cause: "scrolledAway", seen, fix }, unwritten]);
  }
  const tiled = layers.filter((layer) => layer.kind === "tiles");
  if (tiled.length > 0) return found([...missingTiles(scene, tiled, fixes), unwritten]);
  const fix = "Draw in the page that is shown, in colours that differ.";
  return [{ cause: "nothingDrawn", seen: "The bitmap is all one colour, and no sprite shows.", fix }];
}
