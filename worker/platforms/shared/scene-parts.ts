/** Helpers with which the video chips build their scenes. */

import { hex } from "@scure/base";
import { hashWords } from "../../base/hash.ts";
import type { Bus } from "../../base/memory/bus.ts";
import { fromRgb565 } from "../../cores/libretro/frame-buffer.ts";
import type { Layer, Palette, RegionOffset, Sprite } from "../contract/video-chip.ts";

export const bit = (value: number, number: number) => ((value >> number) & 1) === 1;

export const bits = (value: number, lowest: number, count: number) => (value >> lowest) & ((1 << count) - 1);

/** Reads the low `count` bits as a two's complement number. */
export const signed = (value: number, count: number) => (value << (32 - count)) >> (32 - count);

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function tileRows(
  columns: number,
  rows: number,
  tile: (column: number, row: number) => number,
): number[][] {
  return times(rows, (row) => times(columns, (column) => tile(column, row)));
}

/** Copies bytes as 16-bit words, in the core's own byte order. */
export function wordsOf(bytes: Uint8Array): Uint16Array {
  return new Uint16Array(bytes.slice().buffer);
}

/** Returns the heap behind a bus. While the debugger is stopped in mid-frame, that is the instrumented core's heap. */
export function heapOf(bus: Bus): DataView {
  return new DataView(bus.region("vram").bytes.buffer);
}

/** Returns a function that slices palettes out of the region "palette", which has one word per colour. */
export function paletteCutter(raw: Uint16Array, shown: (raw: number) => number) {
  const colours = Uint32Array.from(raw, shown);
  return (name: string, number: number, first: number, count: number): Palette => ({
    name,
    number,
    place: { region: "palette", offset: first * 2 },
    raw: [...raw.subarray(first, first + count)],
    colours: colours.subarray(first, first + count),
  });
}

/** Combines two of a 16-bit core's colours. `blend` gets 5 bits of red (channel 0), 6 of green, and 5 of blue. */
export function byChannel(
  first: number,
  second: number,
  blend: (first: number, second: number, channel: number) => number,
): number {
  const one = (channel: number, lowest: number, count: number) =>
    blend(bits(first, lowest, count), bits(second, lowest, count), channel);
  return fromRgb565(one(0, 3, 5), one(1, 10, 6), one(2, 19, 5));
}

export const GREEN = 1;

export function scrollsBy(byLine: boolean, byColumn = false): Layer["scrollsBy"] {
  if (byColumn) return byLine ? "line and column" : "column";
  return byLine ? "line" : undefined;
}

export const inVram = (offset: number): RegionOffset => ({ region: "vram", offset });

/** Records where a chip runs out of time on a line, as the x from which each sprite is missing. */
export class SpriteCuts {
  readonly #cuts = new Map<Sprite, Map<number, number>>();

  constructor(private readonly screenWidth: number) {}

  /** Also counts, in the sprite's `details`, the lines on which it loses visible pixels. */
  cut(sprite: Sprite, line: number, fromX = sprite.x): void {
    if (Math.max(fromX, 0) >= Math.min(sprite.x + sprite.width, this.screenWidth)) return;
    const lines = this.#cuts.get(sprite) ?? new Map<number, number>();
    this.#cuts.set(sprite, lines.set(line, fromX));
    sprite.details = { ...sprite.details, linesCut: lines.size };
  }

  shows(sprite: Sprite, x: number, line: number): boolean {
    return x < (this.#cuts.get(sprite)?.get(line) ?? Infinity);
  }
}

/** Converts a core's RGB565 pixel to a `Picture` pixel. */
export const fromPixel = (pixel: number) => fromRgb565(pixel >> 11, (pixel >> 5) & 63, pixel & 31);

/**
 * Models a per-line sprite limit. A chip has `most` slots, and fills them in table order with the sprites that cross
 * the line, whatever their x. The returned function says how many slots a sprite got on a line.
 */
export function lineLimit(
  sprites: Sprite[],
  most: number,
  placesOf: (sprite: Sprite) => number = () => 1,
): (sprite: Sprite, line: number) => number {
  const lines = new Map<number, number[]>();
  const share = (line: number) => {
    let left = most;
    return sprites.map((sprite) => {
      const crosses = sprite.enabled && line >= sprite.y && line < sprite.y + sprite.height;
      const taken = crosses ? Math.min(left, placesOf(sprite)) : 0;
      left -= taken;
      return taken;
    });
  };
  return ({ index }, line) => {
    const places = lines.get(line) ?? share(line);
    lines.set(line, places);
    return places[index] ?? 0;
  };
}

/** Hashes video memory for `Raster.settings`, to notice tiles that a game loads while the picture is drawn. */
export function memoryDigest(bytes: Uint8Array): Uint8Array {
  return hex.decode(hashWords(new Uint32Array(bytes.slice().buffer)));
}
