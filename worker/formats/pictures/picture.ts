import { hashWords } from "../../base/hash.ts";

export interface Picture {
  width: number;
  height: number;
  /** One word a pixel, whose bytes in memory are R, G, B and 255, as a canvas takes them. */
  pixels: Uint32Array<ArrayBuffer>;
}

export const OPAQUE = 0xff000000;

export function blankPicture(width: number, height: number): Picture {
  return { width, height, pixels: new Uint32Array(width * height).fill(OPAQUE) };
}

/** The same for the same colours, whatever pixel format the core drew them in. */
export function screenHash({ pixels, width }: Picture): string {
  return hashWords(pixels, width);
}

/** By taking the nearest pixel, which keeps the colours few. */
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

export function shrink(picture: Picture, mostLines: number): Picture {
  if (picture.height <= mostLines) return picture;
  return resize(picture, Math.round((picture.width * mostLines) / picture.height), mostLines);
}
