/// <reference path="./gifenc.d.ts" />
import { applyPalette, GIFEncoder, quantize } from "gifenc/dist/gifenc.esm.js";
import type { ClipSource, ClipWriter } from "./clip.ts";
import { type Picture, resize, rgbOf } from "./picture.ts";

const MAX_COLOURS = 256;
/** Viewers slow down delays under 20 ms. Every third frame also keeps sprites that flicker on alternate ones. */
const FRAMES_APART = 3;
const TICK_MS = 10;

/** The colours are exact if the picture has few enough of them, as nearly all do. */
function indexed({ pixels }: Picture): { indices: Uint8Array; palette: number[][] } {
  const colours = new Map([...new Set(pixels)].map((pixel, index) => [pixel, index]));
  if (colours.size > MAX_COLOURS) {
    const rgba = new Uint8Array(pixels.buffer);
    const palette = quantize(rgba, MAX_COLOURS);
    return { indices: applyPalette(rgba, palette), palette };
  }
  const palette = [...colours.keys()].map(rgbOf);
  const indices = new Uint8Array(pixels.length).map((_, at) => colours.get(pixels[at] as number) as number);
  return { indices, palette };
}

export function gifWriter({ fps, width, height, scale }: ClipSource): ClipWriter {
  const gif = GIFEncoder();
  const timeOf = (frame: number) => Math.round((frame * 1000) / fps / TICK_MS) * TICK_MS;
  return {
    add(index, picture) {
      if (index % FRAMES_APART !== 0) return;
      const fitted = resize(picture(), width * scale, height * scale);
      const { indices, palette } = indexed(fitted);
      gif.writeFrame(indices, fitted.width, fitted.height, {
        palette,
        delay: timeOf(index + FRAMES_APART) - timeOf(index),
      });
    },
    async finish() {
      gif.finish();
      return gif.bytes();
    },
  };
}
