/** What a console's video chip is set up to draw, in terms that are the same for all of them. */

import type { Bus } from "../../base/memory/bus.ts";
import type { Core } from "../../cores/libretro/core.ts";
import type { TileLayoutName } from "../../formats/pictures/tile-layouts.ts";
import type { Raster } from "./raster.ts";

export interface VideoChip {
  /** The format in which this console's ROMs usually hold uncompressed tiles. */
  romFormat: TileLayoutName;
  /** Reads the scene without changing the machine. The scene holds copies, so it stays valid as the machine runs on. */
  read(machine: { core: Core; bus: Bus }): Scene;
  /** This is needed if games change the chip in mid-frame, in ways that `read` cannot see afterwards. */
  raster?: Raster;
}

export interface Point {
  x: number;
  y: number;
}

/** Where something is kept, as the `memory` tool names it. */
export interface RegionOffset {
  region: string;
  offset: number;
}

export interface Palette {
  /** A name that is unique in the scene, such as "bg0" or "sprite3". */
  name: string;
  /** The number by which a map or the sprite table refers to it. */
  number: number;
  place?: RegionOffset;
  /** The colours as the game wrote them. */
  raw: number[];
  /** The colours as the core shows them, as `Picture` pixels. In a cell's own palette, 0 makes a colour transparent. */
  colours: Uint32Array;
}

export interface TileSet {
  /** A name that is unique in the scene, such as "bg1" or "sprites". */
  name: string;
  format: TileLayoutName;
  /** The data from tile 0 on, in the console's own byte order. */
  bytes: Uint8Array;
  place: RegionOffset;
  /** The palette to draw with when the caller names none. */
  palette: Palette;
}

/** Tiles as a map's cell or a sprite places them, with a palette, flips and a priority. Colour 0 is transparent. */
export interface Placement {
  set: TileSet;
  /** The number in the map or the sprite table. */
  tile: number;
  /** The tiles of `set` that it is made of, row by row and before any flip. The default is `[[tile]]`. */
  tiles?: number[][];
  /** This may be a part of one of the scene's palettes, or several of them joined. */
  palette: Palette;
  flipX: boolean;
  flipY: boolean;
  /** The hardware's raw priority bits. */
  priority: number;
  /** The drawing order. It is above 0, and greater is in front. On a tie a sprite wins, and then the earlier layer. */
  depth: number;
  /** Where its entry is in the map or the sprite table. */
  place: RegionOffset;
}

/** A step right on the screen moves (a, c) in the source, and a step down moves (b, d). */
export type Matrix = [a: number, b: number, c: number, d: number];

interface LayerBase {
  /** A name that is unique in the scene, such as "bg1", "a" or "window". */
  name: string;
  enabled: boolean;
  /** The size of the whole map or bitmap, in pixels. */
  width: number;
  height: number;
  place: RegionOffset;
  /** The layer's pixel at the screen's top left corner. Negative for a window that starts further in. */
  scroll: Point;
  /** Set if `scroll` varies across the screen. `pointAt` then gives the exact mapping. */
  scrollsBy?: "line" | "column" | "line and column" | undefined;
  matrix?: Matrix | undefined;
  /** Maps a screen pixel to the layer's pixel, if any. The result wraps around. By default, `scroll` is added. */
  pointAt?: ((x: number, y: number) => Point | undefined) | undefined;
}

export interface TileLayer extends LayerBase {
  kind: "tiles";
  cellWidth: number;
  cellHeight: number;
  cell(column: number, row: number): Placement;
  /** Colour 0 is drawn in the cell's palette, though behind everything else, as on the Game Boy and Master System. */
  drawsColourZero?: boolean;
}

export interface BitmapLayer extends LayerBase {
  kind: "bitmap";
  bitsPerPixel: number;
  depth: number;
  /** Returns a `Picture` pixel, or 0 where the bitmap is transparent. */
  colourAt(x: number, y: number): number;
}

export type Layer = TileLayer | BitmapLayer;

/** A sprite's box is in screen pixels, and may start above or to the left of the screen. */
export interface Sprite extends Placement, Point {
  /** Its index in the sprite table. */
  index: number;
  width: number;
  height: number;
  /** False if the chip skips it, because it is switched off, not in the link list, or after the end marker. */
  enabled: boolean;
  /** Where sprites overlap, only the one of lowest rank competes with the layers. The default is `index`. */
  rank?: number;
  /** Rows past this line wrap around to the top of the screen. */
  wrapsAt?: number;
  matrix?: Matrix | undefined;
  /** Maps a pixel of the box to a pixel of the tiles, if any, for a scaled or rotated sprite. */
  pointAt?: ((x: number, y: number) => Point | undefined) | undefined;
  /** Other fields of its table entry, such as `{ link: 3 }`. */
  details?: Record<string, number | string | boolean>;
}

/** What one layer, or the frontmost sprite, contributes to a pixel of the screen. */
export interface LayerPixel {
  colour: number;
  /** The colour's index in its palette. */
  index: number;
  depth: number;
  layer?: Layer | undefined;
  sprite?: Sprite | undefined;
  /** The sprite whose transparent pixel gave this one its priority. See `spritesCompeteByDepth`. */
  depthFrom?: Sprite;
}

export interface Scene {
  /** The size of the core's picture. */
  width: number;
  height: number;
  /** A short description, such as "mode 1" or "H40". */
  mode: string;
  /** False while the display is off, when only `backdrop` shows. */
  enabled: boolean;
  /** The background colour, as a `Picture` pixel. */
  backdrop: number;
  /** All of colour memory, each colour once. */
  palettes: Palette[];
  tileSets: TileSet[];
  /** The layers that this mode has, whether they are on or off. */
  layers: Layer[];
  /** Every entry of the sprite table, in order. */
  sprites: Sprite[];
  spritesEnabled: boolean;
  /**
   * The Game Boy Advance's rule: a sprite covers one of lower rank if it has more depth, and where it is
   * transparent it lends that one its depth.
   */
  spritesCompeteByDepth?: boolean;
  /** Returns false if a mask or the per-line limit hides the sprite at this screen pixel. */
  showsSprite?: ((sprite: Sprite, x: number, y: number) => boolean) | undefined;
  /** Set while colours are blended, faded or shaded. `stack` is ordered front to back, and omits the backdrop. */
  mix?: ((stack: LayerPixel[], x: number, y: number) => number) | undefined;
  /** The effects in use that the scene leaves out, a sentence each. */
  notes: string[];
}
