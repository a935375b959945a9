import { hashWords } from "../../base/hash.ts";

export interface Picture {
  width: number;
  height: number;
  /** One word a pixel, whose bytes in memory are R, G, B and 255, as a canvas takes them. */
  pixels: Uint32Array<ArrayBuffer>;
}

export const OPAQUE = 0xff000000;

export const rgbOf = (pixel: number) => [pixel & 0xff, (pixel >> 8) & 0xff, (pixel >> 16) & 0xff];

export function blankPicture(width: number, height: number): Picture {
  return { width, height, pixels: new Uint32Array(width * height).fill(OPAQUE) };
}

/** The hash depends only on the colours, and not on the pixel format that the core drew them in. */
export function screenHash({ pixels, width }: Picture): string {
  return hashWords(pixels, width);
}

/** Takes the nearest pixel, so that no new colours appear. */
export function resize(picture: Picture, width: number, height: number): Picture {
  const columns = Uint32Array.from({ length: width }, (_, x) => (x * picture.width) / width);
  const pixels = new Uint32Array(width * height);
  for (let y = 0; y < height; y++) {
    const row = Math.floor((y * picture.height) / height) * picture.width;
    for (let x = 0; x < width; x++)
      pixels[y * width + x] = picture.pixels[row + (columns[x] as number)] as number;
  }
  return { width, height, pixels };
}

export function enlarge(picture: Picture, factor: number): Picture {
  return factor === 1 ? picture : resize(picture, picture.width * factor, picture.height * factor);
}

export function shrink(picture: Picture, maxHeight: number): Picture {
  if (picture.height <= maxHeight) return picture;
  return resize(picture, Math.round((picture.width * maxHeight) / picture.height), maxHeight);
}
