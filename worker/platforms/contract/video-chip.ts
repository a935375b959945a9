/** What a console's video chip is set up to draw, in terms that are the same for all of them. */

import type { Bus } from "../../base/memory/bus.ts";
import type { Core } from "../../cores/libretro/core.ts";
import type { TileLayoutName } from "../../formats/pictures/tile-layouts.ts";
import type { Raster } from "./raster.ts";

export interface VideoChip {
  /** How this console's ROMs usually hold uncompressed tiles. */
  romFormat: TileLayoutName;
  /** Changes nothing in the machine. The scene holds copies, so it stays good when the machine runs on. */
  read(machine: { core: Core; bus: Bus }): Scene;
  /** For a chip whose games change it in mid-frame, in ways that `read` cannot see afterwards. */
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
  /** Unique among a scene's, such as "bg0" or "sprite3". */
  name: string;
  /** As a map or the sprite table refers to it. */
  number: number;
  place?: RegionOffset;
  /** As the game wrote them. */
  raw: number[];
  /** As the core shows them, in `Picture`'s form. In a cell's own palette, 0 makes a colour transparent. */
  colours: Uint32Array;
}

export interface TileSet {
  /** Unique among a scene's, such as "bg1" or "sprites". */
  name: string;
  format: TileLayoutName;
  /** From tile 0 on, in the console's own byte order. */
  bytes: Uint8Array;
  /** Of tile 0. */
  place: RegionOffset;
  /** To draw it in when none is asked for. */
  palette: Palette;
}

/** What a map's cell and a sprite have in common. Colour 0 is transparent. */
export interface Stamp {
  set: TileSet;
  /** The number in the map or the sprite table. */
  tile: number;
  /** The tiles of `set` that it is made of, as rows, before any flip. By default, `[[tile]]`. */
  tiles?: number[][];
  /** It need not be one of the scene's: it may be a part of one, or several joined. */
  palette: Palette;
  flipX: boolean;
  flipY: boolean;
  /** The hardware's own bits, whatever they mean there. */
  priority: number;
  /** What that comes to: above 0, and the greater is in front. On a tie a sprite wins, then the earlier layer. */
  depth: number;
  /** Of its entry in the map or the sprite table. */
  place: RegionOffset;
}

/** A step right on the screen moves (a, c) in the source, and a step down moves (b, d). */
export type Matrix = [a: number, b: number, c: number, d: number];

interface LayerBase {
  /** Unique among a scene's, such as "bg1", "a" or "window". */
  name: string;
  enabled: boolean;
  /** Of the whole map or bitmap, in pixels. */
  width: number;
  height: number;
  /** Of the map or bitmap. */
  place: RegionOffset;
  /** The layer's pixel at the screen's top left corner. Negative for a window that starts further in. */
  scroll: Point;
  /** Set where `scroll` does not hold for the whole screen. `pointAt` then has the detail. */
  scrollsBy?: "line" | "column" | "line and column" | undefined;
  matrix?: Matrix | undefined;
  /** The layer's pixel that falls on a pixel of the screen, if any. It wraps. By default, that pixel plus `scroll`. */
  pointAt?: ((x: number, y: number) => Point | undefined) | undefined;
}

export interface TileLayer extends LayerBase {
  kind: "tiles";
  cellWidth: number;
  cellHeight: number;
  cell(column: number, row: number): Stamp;
  /** Colour 0 is drawn in the cell's palette, though behind everything else, as on the Game Boy and Master System. */
  drawsColourZero?: boolean;
}

export interface BitmapLayer extends LayerBase {
  kind: "bitmap";
  bitsPerPixel: number;
  depth: number;
  /** In `Picture`'s form, or 0 where it is transparent. */
  colourAt(x: number, y: number): number;
}

export type Layer = TileLayer | BitmapLayer;

/** Its box is in the screen's pixels, and may start above or left of the screen. */
export interface Sprite extends Stamp, Point {
  /** In the sprite table. */
  index: number;
  width: number;
  height: number;
  /** False where the chip passes over it: switched off, not in the link list, or after the end marker. */
  enabled: boolean;
  /** Where sprites overlap, only the lowest rank is weighed against the layers. By default, `index`. */
  rank?: number;
  /** What runs past this line comes in again at the top. */
  wrapsAt?: number;
  matrix?: Matrix | undefined;
  /** For a zoomed or turned sprite: the pixel of its tiles, if any, that falls on a pixel of its box. */
  pointAt?: ((x: number, y: number) => Point | undefined) | undefined;
  /** What else the table says of it, such as `{ link: 3 }`. */
  details?: Record<string, number | string | boolean>;
}

/** What one layer, or the sprite that won there, puts on a pixel of the screen. */
export interface Dot {
  colour: number;
  /** In its palette. */
  index: number;
  depth: number;
  layer?: Layer | undefined;
  sprite?: Sprite | undefined;
  /** A sprite in front whose clear pixel has lent this one its priority. */
  depthFrom?: Sprite;
}

export interface Scene {
  /** Those of the core's picture. */
  width: number;
  height: number;
  /** In a few words, such as "mode 1" or "H40". */
  mode: string;
  /** False while the display is off, when only `backdrop` shows. */
  enabled: boolean;
  /** In `Picture`'s form. */
  backdrop: number;
  /** All of colour memory, each colour once. */
  palettes: Palette[];
  tileSets: TileSet[];
  /** Those that this mode has, whether on or off. */
  layers: Layer[];
  /** The whole table, in its order. */
  sprites: Sprite[];
  spritesEnabled: boolean;
  /**
   * The Game Boy Advance's rule: a sprite covers one of lower rank if it has more depth, and where it is
   * transparent it lends that one its depth.
   */
  spritesCompeteByDepth?: boolean;
  /** False where a pixel of the screen is denied to a sprite, by a mask or the limit for a line. */
  showsSprite?: ((sprite: Sprite, x: number, y: number) => boolean) | undefined;
  /** Set while colours are blended, faded or shaded. `dots` come front first, and leave out the backdrop. */
  mix?: ((dots: Dot[], x: number, y: number) => number) | undefined;
  /** The effects in use that the scene leaves out, a sentence each. */
  notes: string[];
}
