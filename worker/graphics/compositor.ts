/** Draws a scene, or one part of it, from its decoded tiles. A pixel of 0 is transparent. */
import { blankPicture, type Picture } from "../video/picture.ts";
import { decodeTile, TILE_LAYOUTS, type Tile, type TileFormat, tileFormat } from "./tiles.ts";
import type { Layer, Point, Scene, Sprite, Stamp, TileSet } from "./video-chip.ts";

/** In front of the backdrop, and behind any stamp. */
const COLOUR_ZERO_DEPTH = Number.MIN_VALUE;
const OUTSIDE_TILES = -1;

const decoded = new WeakMap<TileSet, { format: TileFormat; tiles: Tile[] }>();

/** A tile past the end of its set is blank. */
export function tileOf(set: TileSet, number: number): Tile {
  const known = decoded.get(set) ?? {
    format: tileFormat(TILE_LAYOUTS[set.format], set.bytes.length),
    tiles: [],
  };
  decoded.set(set, known);
  known.tiles[number] ??= decodeTile(set.bytes, known.format, number);
  return known.tiles[number];
}

/** A cell's or a sprite's tiles, joined and flipped. */
export function stampTile({ set, tile, tiles = [[tile]], flipX, flipY }: Stamp): Tile {
  const { width: across, height: down } = TILE_LAYOUTS[set.format];
  const [width, height] = [across * (tiles[0]?.length ?? 0), down * tiles.length];
  const indices = new Uint8Array(width * height);
  tiles.forEach((numbers, row) => {
    numbers.forEach((number, column) => {
      const part = tileOf(set, number).indices;
      for (let at = 0; at < part.length; at++) {
        const x = column * across + (at % across);
        const y = row * down + Math.floor(at / across);
        indices[(flipY ? height - 1 - y : y) * width + (flipX ? width - 1 - x : x)] = part[at] as number;
      }
    });
  });
  return { width, height, indices };
}

const wrap = (value: number, size: number) => ((value % size) + size) % size;

/** The pixel of a layer that falls on a pixel of the screen, if any. */
export function layerPoint(layer: Layer, x: number, y: number): Point | undefined {
  const point = layer.pointAt ? layer.pointAt(x, y) : { x: x + layer.scroll.x, y: y + layer.scroll.y };
  return point && { x: wrap(point.x, layer.width), y: wrap(point.y, layer.height) };
}

export function isOnScreen(
  { x, y, width, height, wrapsAt = Infinity }: Sprite,
  screen: Pick<Scene, "width" | "height">,
): boolean {
  const isInLines = (y < screen.height && y + height > 0) || y + height > wrapsAt;
  return x < screen.width && x + width > 0 && isInLines;
}

type Plot = (at: number, colour: number, depth: number) => void;

/** Gives a function that plots one of the layer's pixels at `at`, unless it is transparent. */
function layerPlotter(layer: Layer, plot: Plot): (at: number, x: number, y: number) => void {
  if (layer.kind === "bitmap") {
    return (at, x, y) => {
      const colour = layer.colourAt(x, y);
      if (colour) plot(at, colour, layer.depth);
    };
  }
  const { cellWidth, cellHeight } = layer;
  const columns = layer.width / cellWidth;
  const cells = new Array<{ stamp: Stamp; tile: Tile }>(columns * Math.ceil(layer.height / cellHeight));
  const load = (stamp: Stamp) => ({ stamp, tile: stampTile(stamp) });
  return (at, x, y) => {
    const column = Math.floor(x / cellWidth);
    const row = Math.floor(y / cellHeight);
    const number = row * columns + column;
    cells[number] ??= load(layer.cell(column, row));
    const { stamp, tile } = cells[number];
    const index = tile.indices[(y % cellHeight) * cellWidth + (x % cellWidth)] as number;
    const colour = (index || layer.drawsColourZero) && stamp.palette.colours[index];
    if (colour) plot(at, colour, index ? stamp.depth : COLOUR_ZERO_DEPTH);
  };
}

/** The whole map or bitmap, unscrolled. */
export function drawLayer(layer: Layer, background = 0): Picture {
  const { width, height } = layer;
  const pixels = new Uint32Array(width * height).fill(background);
  const plot = layerPlotter(layer, (at, colour) => {
    pixels[at] = colour;
  });
  for (let at = 0; at < pixels.length; at++) plot(at, at % width, Math.floor(at / width));
  return { width, height, pixels };
}

/** The colour index of each pixel of a sprite's box, as it is flipped, zoomed or turned. */
function spriteIndices(sprite: Sprite): ArrayLike<number> {
  const { width, height, pointAt } = sprite;
  const tile = stampTile(sprite);
  if (!pointAt) return tile.indices;
  return new Int16Array(width * height).map((_, at) => {
    const point = pointAt(at % width, Math.floor(at / width));
    return point ? (tile.indices[point.y * tile.width + point.x] as number) : OUTSIDE_TILES;
  });
}

/** A sprite's box. */
export function drawSprite(sprite: Sprite, background = 0): Picture {
  const { width, height, palette } = sprite;
  const pixels = Uint32Array.from(spriteIndices(sprite), (index) =>
    index > 0 ? (palette.colours[index] as number) : background,
  );
  return { width, height, pixels };
}

/** Sprites settle among themselves first, so these are the first to be drawn. */
function drawSprites(
  scene: Scene,
  top: number,
  bottom: number,
  pixels: Uint32Array,
  depths: Float64Array,
): void {
  const shown = scene.sprites.filter((sprite) => sprite.enabled && isOnScreen(sprite, scene));
  for (const sprite of shown.sort((a, b) => (a.rank ?? a.index) - (b.rank ?? b.index))) {
    let indices: ArrayLike<number> | undefined;
    for (let row = 0; row < sprite.height; row++) {
      const y = (sprite.y + row) % (sprite.wrapsAt ?? Infinity);
      if (y < top || y >= bottom) continue;
      indices ??= spriteIndices(sprite);
      for (let x = Math.max(0, sprite.x); x < Math.min(scene.width, sprite.x + sprite.width); x++) {
        const at = y * scene.width + x;
        const index = indices[row * sprite.width + x - sprite.x] as number;
        const depth = depths[at] as number;
        const wins = depth ? scene.spritesCompeteByDepth && sprite.depth > depth && index >= 0 : index > 0;
        if (!wins || scene.showsSprite?.(sprite, x, y) === false) continue;
        depths[at] = sprite.depth;
        if (index) pixels[at] = sprite.palette.colours[index] as number;
      }
    }
  }
}

/**
 * The screen, which is the core's own picture unless the scene has notes or the game changed something in
 * mid-frame. Lines outside `top` up to `bottom` show only the backdrop.
 */
export function compose(scene: Scene, top = 0, bottom = scene.height): Picture {
  const { width, height } = scene;
  const picture = blankPicture(width, height);
  picture.pixels.fill(scene.backdrop);
  if (!scene.enabled) return picture;
  const depths = new Float64Array(width * height);
  const plot: Plot = (at, colour, depth) => {
    if (depth <= (depths[at] as number)) return;
    depths[at] = depth;
    picture.pixels[at] = colour;
  };
  if (scene.spritesEnabled) drawSprites(scene, top, bottom, picture.pixels, depths);
  for (const layer of scene.layers.filter(({ enabled }) => enabled)) {
    const plotLayer = layerPlotter(layer, plot);
    for (let at = top * width; at < bottom * width; at++) {
      const point = layerPoint(layer, at % width, Math.floor(at / width));
      if (point) plotLayer(at, point.x, point.y);
    }
  }
  return picture;
}
