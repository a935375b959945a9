/** Shapes the views of a scene into the answers of the `graphics` tool. */

import { notesIfAny } from "../../base/calls/notes.ts";
import { type PageRequest, pageFrom, pageOf } from "../../base/calls/paging.ts";
import { CallError, findNamed } from "../../base/errors.ts";
import { hexDigits } from "../../base/hex.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import type { Layer, Sprite } from "../../platforms/contract/video-chip.ts";
import { drawGrid, gridLines, gridOf } from "./grid-view.ts";
import { deliver, type ImageRequest } from "./images.ts";
import { describeLayer, drawScrollWindow, shownLayer } from "./layer-view.ts";
import { describePalette, drawPalettes, rgbText } from "./palette-view.ts";
import { describePixel } from "./pixel-view.ts";
import { snapshotVideo, type VideoSnapshot } from "./snapshot.ts";
import { describeSprite, drawSpriteBoxes, spritesInBands, spritesOnScreen } from "./sprite-view.ts";
import type { Style } from "./view.ts";

type Request = ImageRequest & { line?: number };

const MOST_LINES_NAMED = 12;
/** The characters that are left for the mode and the notes, beside a list. */
const OTHER_CHARACTERS = 500;

function splitNote({ scene, bands }: VideoSnapshot): string | false {
  const changes = bands.slice(1).map(({ top }) => top);
  const own = bands.find((band) => band.scene === scene);
  if (!own || changes.length === 0) return false;
  const lines =
    changes.slice(0, MOST_LINES_NAMED).join(", ") + (changes.length > MOST_LINES_NAMED ? "…" : "");
  return `The game changes the chip at line ${lines}. Settings are those of lines ${own.top} to ${own.bottom - 1}; "line" picks others.`;
}

function summary(snapshot: VideoSnapshot, ...more: (string | false)[]) {
  const { scene, wrongPixels } = snapshot;
  const matchesScreen = wrongPixels === 0;
  const notes = notesIfAny([
    ...snapshot.notes,
    !scene.enabled && "The display is switched off.",
    splitNote(snapshot),
    !matchesScreen &&
      "The screen differs from what this draws: something changed while it was drawn, or since.",
    ...more,
  ]);
  return {
    mode: scene.mode,
    matchesScreen,
    wrongPixels: wrongPixels || undefined,
    notes,
  };
}

export async function sprites(
  { machine, files }: MachineContext,
  args: Request & PageRequest & { all: boolean },
) {
  const snapshot = await snapshotVideo(machine, args.line);
  const { scene, bands, picture } = snapshot;
  const inScene = (table: Sprite[]) => table.map((sprite) => ({ sprite, scene }));
  const isAcrossBands =
    args.line === undefined && bands.some((band) => band.scene.enabled && band.scene.spritesEnabled);
  const shown = isAcrossBands ? spritesInBands(bands) : inScene(spritesOnScreen(scene));
  const listed = (args.all ? inScene(scene.sprites) : shown).map((it) => describeSprite(it.sprite, it.scene));
  const page = pageOf(listed, args, OTHER_CHARACTERS);
  const boxed = shown.map(({ sprite }) => sprite);
  const paint = (style: Style) => drawSpriteBoxes(picture, boxed, style);
  return {
    ...summary(snapshot, !isAcrossBands && !scene.spritesEnabled && "Sprites are switched off."),
    onScreen: shown.length,
    sprites: page.items,
    ...page.position,
    ...(await deliver(files, args, 3, { sprites: paint }, picture.width)),
  };
}

export async function palette({ machine, files }: MachineContext, args: Request & PageRequest) {
  const snapshot = await snapshotVideo(machine, args.line);
  const { palettes, backdrop } = snapshot.scene;
  const page = pageOf(palettes.map(describePalette), args, OTHER_CHARACTERS);
  return {
    ...summary(snapshot),
    backdrop: rgbText(backdrop),
    palettes: page.items,
    ...page.position,
    ...(await deliver(files, args, 2, { palettes: (style) => drawPalettes(palettes, style) })),
  };
}

/** Returns the named layer, or else those that are on anywhere on the screen. */
function chosenLayers({ scene, bands }: VideoSnapshot, name: string | undefined): Layer[] {
  if (name !== undefined) return [findNamed("layer", scene.layers, name)];
  return scene.layers.filter((layer) => bands.some((band) => shownLayer(band, layer.name)));
}

export async function background({ machine, files }: MachineContext, args: Request & { layer?: string }) {
  const snapshot = await snapshotVideo(machine, args.line);
  const { scene, bands } = snapshot;
  const chosen = chosenLayers(snapshot, args.layer);
  // With no layer on, all are drawn, as someone with a blank screen still wants to see what the maps hold.
  const drawn = chosen.length > 0 ? chosen : scene.layers;
  const painters = drawn.map(
    (layer) => [layer.name, drawScrollWindow.bind(undefined, layer, scene, bands)] as const,
  );
  return {
    ...summary(snapshot),
    screen: { width: scene.width, height: scene.height },
    layers: (args.layer === undefined ? scene.layers : chosen).map((layer) => describeLayer(layer, bands)),
    ...(await deliver(files, args, 1, Object.fromEntries(painters))),
  };
}

export async function grid(
  { machine, timeline, files }: MachineContext,
  args: Request & PageRequest & { layer?: string; at?: number[] },
) {
  const snapshot = await snapshotVideo(machine, args.line);
  const { bands, picture } = snapshot;
  const [x, y] = args.at ?? [];
  if (x !== undefined && y !== undefined)
    return { ...summary(snapshot), found: describePixel(bands, { x, y }, timeline.emulator.image.edited) };

  const chosen = chosenLayers(snapshot, args.layer);
  const bitmaps = chosen.filter(({ kind }) => kind === "bitmap").map(({ name }) => name);
  const hasNoTiles =
    bitmaps.length > 0 && `${bitmaps.join(", ")} is a bitmap, which has no tiles. Op "background" draws it.`;
  if (hasNoTiles && args.layer !== undefined) throw new CallError(hasNoTiles);
  const grids = chosen.flatMap((layer) => (layer.kind === "tiles" ? gridOf(layer, bands) : []));
  const shown = args.layer === undefined ? spritesInBands(bands).map(({ sprite }) => sprite) : [];
  const lines = [
    ...grids.flatMap((grid) => [
      `${grid.layer}: ${grid.tiles[0]?.length}x${grid.tiles.length} cells of ${grid.cellWidth}x${grid.cellHeight}`,
      ...gridLines(grid),
    ]),
    ...(shown.length > 0
      ? [`sprites: ${shown.map(({ tile, x, y }) => `${hexDigits(tile)}@${x},${y}`).join(" ")}`]
      : []),
  ];
  const take = (skip: number) => lines.slice(skip, skip + (args.limit ?? lines.length));
  const page = pageFrom(lines.length, take, args, OTHER_CHARACTERS);
  const painters = grids.map((grid) => [grid.layer, drawGrid.bind(undefined, picture, grid)] as const);
  return {
    ...summary(snapshot, hasNoTiles),
    grid: page.items,
    ...page.position,
    ...(await deliver(files, args, 3, Object.fromEntries(painters), picture.width)),
  };
}
