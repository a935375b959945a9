import type { Picture } from "../../../formats/pictures/picture.ts";

/** Whether a picture is one flat colour, or one in a border of another, as a blank C64 or Atari 2600 shows. */
export function isBlank({ pixels, width }: Picture): boolean {
  const border = pixels[0];
  const first = pixels.findIndex((pixel) => pixel !== border);
  if (first < 0) return true;
  const last = pixels.findLastIndex((pixel) => pixel !== border);
  const [left, right] = [first % width, last % width];
  const area = (right - left + 1) * (Math.floor(last / width) - Math.floor(first / width) + 1);
  if (area < pixels.length / 2) return false;
  for (let at = first; at <= last; at++) {
    const x = at % width;
    if (pixels[at] !== (x >= left && x <= right ? pixels[first] : border)) return false;
  }
  return true;
}
