import { PixelFormat } from "../libretro/api.ts";
import type { FrameBuffer } from "../libretro/core.ts";
import { hashWords } from "../media/hash.ts";

export interface Picture {
  width: number;
  height: number;
  /** One word a pixel, whose bytes in memory are R, G, B and 255, as a canvas takes them. */
  pixels: Uint32Array<ArrayBuffer>;
}

const OPAQUE = 0xff000000;

export function blankPicture(width: number, height: number): Picture {
  return { width, height, pixels: new Uint32Array(width * height).fill(OPAQUE) };
}

/** The same for the same colours, whatever pixel format the core drew them in. */
export function screenHash({ pixels, width }: Picture): string {
  return hashWords(pixels, width);
}

/** Repeats the top bits below, so that full intensity is 255. */
function widen(value: number, bits: number): number {
  return (value << (8 - bits)) | (value >> (2 * bits - 8));
}

const colourTables = new Map<number, Uint32Array>();

function colourTable(format: number): Uint32Array {
  const greenBits = format === PixelFormat.RGB565 ? 6 : 5;
  const table =
    colourTables.get(format) ??
    new Uint32Array(1 << 16).map((_, pixel) => {
      const red = widen((pixel >> (5 + greenBits)) & 31, 5);
      const green = widen((pixel >> 5) & ((1 << greenBits) - 1), greenBits);
      return OPAQUE | (widen(pixel & 31, 5) << 16) | (green << 8) | red;
    });
  colourTables.set(format, table);
  return table;
}

/** The pixel that a core means by a red and a blue of 5 bits and a green of 6. */
export function fromRgb565(red: number, green: number, blue: number): number {
  return colourTable(PixelFormat.RGB565)[(red << 11) | (green << 5) | blue] as number;
}

/** Copies a core's frame buffer out of its heap. */
export function readPicture(heap: ArrayBuffer, frame: FrameBuffer, format: number): Picture {
  const { pointer, width, height, pitch } = frame;
  const pixels = new Uint32Array(width * height);
  const table = format === PixelFormat.XRGB8888 ? undefined : colourTable(format);
  for (let y = 0, to = 0; y < height; y++) {
    if (table) {
      const row = new Uint16Array(heap, pointer + y * pitch, width);
      for (let x = 0; x < width; x++) pixels[to++] = table[row[x] as number] as number;
    } else {
      const row = new Uint32Array(heap, pointer + y * pitch, width);
      for (let x = 0; x < width; x++) {
        const pixel = row[x] as number;
        pixels[to++] = OPAQUE | ((pixel & 0xff) << 16) | (pixel & 0xff00) | ((pixel >> 16) & 0xff);
      }
    }
  }
  return { width, height, pixels };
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
