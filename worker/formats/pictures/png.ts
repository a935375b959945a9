import { encode, type ImageData } from "fast-png";
import { CallError } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { Image } from "../../base/protocol/wire.ts";
import { enlarge, type Picture, rgbOf } from "./picture.ts";

const MAX_PALETTE = 256;

/** Copies the result, because the library returns a view of a larger buffer, all of which would be stored or sent. */
const encodeFast = (image: ImageData) => encode(image, { zlib: { level: 1 } }).slice();

/** Uses a palette if the colours fit in one, which leaves a quarter of the bytes to compress. */
export function encodePng({ width, height, pixels }: Picture): Uint8Array {
  const indices = new Map<number, number>();
  const data = new Uint8Array(pixels.length);
  for (let at = 0, last = -1, index = 0; at < pixels.length && indices.size <= MAX_PALETTE; at++) {
    const colour = (pixels[at] as number) & 0xffffff;
    if (colour !== last) {
      index = indices.get(colour) ?? indices.size;
      indices.set(colour, index);
      last = colour;
    }
    data[at] = index;
  }
  if (indices.size > MAX_PALETTE) return encodeFast({ width, height, data: new Uint8Array(pixels.buffer) });
  return encodeFast({ width, height, data, channels: 1, palette: [...indices.keys()].map(rgbOf) });
}

export function checkScale({ width, height }: Omit<Picture, "pixels">, scale: number): void {
  const most = Math.floor(limits.imageSide / Math.max(width, height));
  if (scale > most) {
    throw new CallError(
      `At scale ${scale} the picture would pass ${limits.imageSide} pixels a side. Use ${most} or less.`,
    );
  }
}

export function pngOf(picture: Picture, scale = 1): Image {
  checkScale(picture, scale);
  return { mimeType: "image/png", bytes: encodePng(enlarge(picture, scale)) };
}
