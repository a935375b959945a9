import type { ClipSource, ClipWriter } from "../../formats/pictures/clip.ts";
import { contactSheet } from "../../formats/pictures/contact-sheet.ts";
import type { Picture } from "../../formats/pictures/picture.ts";
import { encodePng } from "../../formats/pictures/png.ts";

/** Picks `count` frames, evenly spaced from the first to the last. */
export function framesOfSheet({ frames }: ClipSource, firstFrame: number, count: number): number[] {
  const pick = (at: number) => firstFrame + Math.round((count === 1 ? 1 : at / (count - 1)) * (frames - 1));
  return [...new Set(Array.from({ length: count }, (_, at) => pick(at)))];
}

export function sheetWriter(source: ClipSource, firstFrame: number, count: number): ClipWriter {
  const wanted = new Set(framesOfSheet(source, firstFrame, count));
  const shots: { picture: Picture; label: string }[] = [];
  return {
    add: (index, picture) =>
      wanted.has(firstFrame + index) &&
      shots.push({ picture: picture(), label: `frame ${firstFrame + index}` }),
    finish: async () => encodePng(contactSheet(shots)),
  };
}
