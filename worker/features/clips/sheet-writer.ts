import type { ClipSource, ClipWriter } from "../../formats/pictures/clip.ts";
import { contactSheet } from "../../formats/pictures/contact-sheet.ts";
import type { Picture } from "../../formats/pictures/picture.ts";
import { encodePng } from "../../formats/pictures/png.ts";

/** Takes `count` pictures, evenly spaced from the first frame to the last. */
export function sheetWriter({ frames }: ClipSource, firstFrame: number, count: number): ClipWriter {
  const wanted = new Set(
    Array.from({ length: count }, (_, at) => Math.round((count === 1 ? 1 : at / (count - 1)) * (frames - 1))),
  );
  const shots: { picture: Picture; label: string }[] = [];
  return {
    add: (index, picture) =>
      wanted.has(index) && shots.push({ picture: picture(), label: `frame ${firstFrame + index}` }),
    finish: async () => encodePng(contactSheet(shots)),
  };
}
