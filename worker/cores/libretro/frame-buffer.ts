import { OPAQUE, type Picture } from "../../formats/pictures/picture.ts";
import { PixelFormat } from "./api.ts";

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

/** Where the core last drew. The pixels stay there until the next frame runs. */
export interface FrameBuffer {
  pointer: number;
  width: number;
  height: number;
  pitch: number;
}
