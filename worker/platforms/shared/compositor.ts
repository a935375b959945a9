/** Draws a scene, or one part of it, from its decoded tiles. A pixel of 0 is transparent. */
import type { Picture } from "../../formats/pictures/picture.ts";
import {
  decodeTile,
  TILE_LAYOUTS,
  type Tile,
  type TileFormat,
  tileFormat,
} from "../../formats/pictures/tiles.ts";
import type { Layer, LayerPixel, Placement, Point, Scene, Sprite, TileSet } from "../contract/video-chip.ts";

/** This depth is in front of the backdrop, and behind every cell and sprite. */
const COLOUR_ZERO_DEPTH = Number.MIN_VALUE;
const OUTSIDE_TILES = -1;

const decoded = new WeakMap<TileSet, { format: TileFormat; tiles: Tile[] }>();

/** A tile past the end of its set is blank. */
function tileOf(set: TileSet, number: number): Tile {
  const known = decoded.get(set) ?? {
    format: tileFormat(TILE_LAYOUTS[set.format], set.bytes.length),
    tiles: [],
  };
  decoded.set(set, known);
  known.tiles[number] ??= decodeTile(set.bytes, known.format, number);
  return known.tiles[number];
}

/** Joins and flips the tiles of a cell or a sprite. */
export function joinTiles({ set, tile, tiles = [[tile]], flipX, flipY }: Placement): Tile {
  const [[first = tile, second] = [], below] = tiles;
  if (second === undefined && !below && !flipX && !flipY) return tileOf(set, first);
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

/** Finds the pixel of a layer that is shown at a screen pixel, if any. */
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

/** Returns a function that reads a pixel of the layer, unless it is transparent. Each call reuses one result object. */
function layerReader(layer: Layer): (x: number, y: number) => LayerPixel | undefined {
  const pixel: LayerPixel = { colour: 0, index: 0, depth: 0, layer, sprite: undefined };
  if (layer.kind === "bitmap") {
    return (x, y) => {
      pixel.colour = layer.colourAt(x, y);
      pixel.depth = layer.depth;
      return pixel.colour ? pixel : undefined;
    };
  }
  const { cellWidth, cellHeight } = layer;
  const columns = layer.width / cellWidth;
  const cells = new Array<{ placement: Placement; tile: Tile }>(
    columns * Math.ceil(layer.height / cellHeight),
  );
  const load = (placement: Placement) => ({ placement, tile: joinTiles(placement) });
  return (x, y) => {
    const column = Math.floor(x / cellWidth);
    const row = Math.floor(y / cellHeight);
    const number = row * columns + column;
    cells[number] ??= load(layer.cell(column, row));
    const { placement, tile } = cells[number];
    pixel.index = tile.indices[(y % cellHeight) * cellWidth + (x % cellWidth)] as number;
    pixel.colour = placement.palette.colours[pixel.index] as number;
    pixel.depth = pixel.index ? placement.depth : COLOUR_ZERO_DEPTH;
    return pixel.colour && (pixel.index || layer.drawsColourZero) ? pixel : undefined;
  };
}

/** Draws the whole map or bitmap, without scrolling. */
export function drawLayer(layer: Layer, background = 0): Picture {
  const { width, height } = layer;
  const pixels = new Uint32Array(width * height);
  const read = layerReader(layer);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) pixels[y * width + x] = read(x, y)?.colour ?? background;
  return { width, height, pixels };
}

/** The colour index of each pixel of a sprite's box, as it is flipped, zoomed or turned. */
function spriteIndices(sprite: Sprite): ArrayLike<number> {
  const { width, height, pointAt } = sprite;
  const tile = joinTiles(sprite);
  if (!pointAt) return tile.indices;
  return new Int16Array(width * height).map((_, at) => {
    const point = pointAt(at % width, Math.floor(at / width));
    return point ? (tile.indices[point.y * tile.width + point.x] as number) : OUTSIDE_TILES;
  });
}

export function drawSprite(sprite: Sprite, background = 0): Picture {
  const { width, height, palette } = sprite;
  const indices = spriteIndices(sprite);
  const pixels = new Uint32Array(width * height).fill(background);
  for (let at = 0; at < pixels.length; at++) {
    const index = indices[at] as number;
    if (index > 0) pixels[at] = palette.colours[index] as number;
  }
  return { width, height, pixels };
}

/** Resolves overlapping sprites, as chips do before they compare with layers. The result starts at line `top`. */
function spritePixels(scene: Scene, top: number, bottom: number): (LayerPixel | undefined)[] {
  const pixels = new Array<LayerPixel | undefined>((bottom - top) * scene.width);
  const shown = scene.sprites.filter(
    (sprite) => scene.spritesEnabled && sprite.enabled && isOnScreen(sprite, scene),
  );
  for (const sprite of shown.sort((a, b) => (a.rank ?? a.index) - (b.rank ?? b.index))) {
    const { depth, palette } = sprite;
    let indices: ArrayLike<number> | undefined;
    for (let row = 0; row < sprite.height; row++) {
      const y = (sprite.y + row) % (sprite.wrapsAt ?? Infinity);
      if (y < top || y >= bottom) continue;
      indices ??= spriteIndices(sprite);
      for (let x = Math.max(0, sprite.x); x < Math.min(scene.width, sprite.x + sprite.width); x++) {
        const at = (y - top) * scene.width + x;
        const index = indices[row * sprite.width + x - sprite.x] as number;
        const other = pixels[at];
        const wins = other ? scene.spritesCompeteByDepth && depth > other.depth && index >= 0 : index > 0;
        if (!wins || scene.showsSprite?.(sprite, x, y) === false) continue;
        if (other && index === 0) Object.assign(other, { depth, depthFrom: sprite });
        else
          pixels[at] = { colour: palette.colours[index] as number, index, depth, layer: undefined, sprite };
      }
    }
  }
  return pixels;
}

/**
 * Draws the screen. It matches the core's picture unless the scene has notes or the game changed something in
 * mid-frame. Lines outside `top` to `bottom` show only the backdrop.
 */
export function compose(scene: Scene, top = 0, bottom = scene.height): Picture {
  const { width, height, mix } = scene;
  const pixels = new Uint32Array(width * height).fill(scene.backdrop);
  if (!scene.enabled) return { width, height, pixels };
  const sprites = spritePixels(scene, top, bottom);
  const layers = readersOf(scene);
  for (let y = top; y < bottom; y++) {
    for (let x = 0; x < width; x++) {
      const stack = stackAt(sprites[(y - top) * width + x], layers, x, y);
      pixels[y * width + x] = mix ? mix(stack, x, y) : (stack[0]?.colour ?? scene.backdrop);
    }
  }
  return { width, height, pixels };
}

/** Finds the sprite or the layer that shows at one pixel. It gives undefined where the backdrop does. */
export function frontPixel(scene: Scene, x: number, y: number): LayerPixel | undefined {
  if (!scene.enabled) return undefined;
  return stackAt(spritePixels(scene, y, y + 1)[x], readersOf(scene), x, y)[0];
}

function readersOf({ layers }: Scene) {
  return layers.filter(({ enabled }) => enabled).map((layer) => ({ layer, read: layerReader(layer) }));
}

/** Lists what is not transparent at a pixel, from front to back. */
function stackAt(
  sprite: LayerPixel | undefined,
  layers: ReturnType<typeof readersOf>,
  x: number,
  y: number,
): LayerPixel[] {
  const stack = sprite ? [sprite] : [];
  for (const { layer, read } of layers) {
    const point = layerPoint(layer, x, y);
    const pixel = point && read(point.x, point.y);
    if (pixel) insertByDepth(stack, pixel);
  }
  return stack;
}

/** Inserts a pixel behind any others of the same depth. */
function insertByDepth(stack: LayerPixel[], pixel: LayerPixel): void {
  let at = stack.length;
  for (; at > 0 && (stack[at - 1] as LayerPixel).depth < pixel.depth; at--)
    stack[at] = stack[at - 1] as LayerPixel;
  stack[at] = pixel;
}
