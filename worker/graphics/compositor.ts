/** Draws a scene, or one part of it, from its decoded tiles. A pixel of 0 is transparent. */
import { blankPicture, type Picture } from "../video/picture.ts";
import { decodeTile, TILE_LAYOUTS, type Tile, type TileFormat, tileFormat } from "./tiles.ts";
import type { Layer, Point, Scene, Sprite, Stamp, TileSet } from "./video-chip.ts";

/** In front of the backdrop, and behind any stamp. */
const COLOUR_ZERO_DEPTH = Number.MIN_VALUE;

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

export function isOnScreen({ x, y, width, height, wrapsAt = Infinity }: Sprite, screen: Scene): boolean {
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
    if (index || layer.drawsColourZero)
      plot(at, stamp.palette.colours[index] as number, index ? stamp.depth : COLOUR_ZERO_DEPTH);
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

/** A sprite's box, as it is flipped, zoomed or turned. */
export function drawSprite(sprite: Sprite, background = 0): Picture {
  const { width, height, pointAt = (x, y) => ({ x, y }) } = sprite;
  const tile = stampTile(sprite);
  const pixels = new Uint32Array(width * height).map((_, at) => {
    const point = pointAt(at % width, Math.floor(at / width));
    const index = point && tile.indices[point.y * tile.width + point.x];
    return index ? (sprite.palette.colours[index] as number) : background;
  });
  return { width, height, pixels };
}

function plotSprites(scene: Scene, top: number, bottom: number, plot: Plot): void {
  const taken = new Uint8Array(scene.width * scene.height);
  const shown = scene.sprites.filter((sprite) => sprite.enabled && isOnScreen(sprite, scene));
  for (const sprite of shown.sort((a, b) => (a.rank ?? a.index) - (b.rank ?? b.index))) {
    drawSprite(sprite).pixels.forEach((colour, pixel) => {
      const x = sprite.x + (pixel % sprite.width);
      const y = (sprite.y + Math.floor(pixel / sprite.width)) % (sprite.wrapsAt ?? Infinity);
      const at = y * scene.width + x;
      if (!colour || x < 0 || x >= scene.width || y < top || y >= bottom || taken[at]) return;
      if (scene.showsSprite?.(sprite, x, y) === false) return;
      taken[at] = 1;
      plot(at, colour, sprite.depth);
    });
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
  if (scene.spritesEnabled) plotSprites(scene, top, bottom, plot);
  for (const layer of scene.layers.filter(({ enabled }) => enabled)) {
    const plotLayer = layerPlotter(layer, plot);
    for (let at = top * width; at < bottom * width; at++) {
      const point = layerPoint(layer, at % width, Math.floor(at / width));
      if (point) plotLayer(at, point.x, point.y);
    }
  }
  return picture;
}
