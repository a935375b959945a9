import { CallError, messageOf, quote } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import { blankPicture, OPAQUE, type Picture, shrink } from "../../formats/pictures/picture.ts";
import { encodePng } from "../../formats/pictures/png.ts";
import { decodePng } from "../../formats/pictures/read-png.ts";
import type { StepOf } from "./format.ts";

const MAGENTA = 0xffff00ff;
const GREY = 0xff808080;
const GAP = 4;

export function readExpectedPicture(name: string, bytes: Uint8Array): Picture {
  try {
    return decodePng(bytes, quote(name));
  } catch (error) {
    throw new CallError(`${messageOf(error)} Restore it, or delete it and update the file.`);
  }
}

export interface Mismatch {
  pixels: number;
  /** A phrase that says how many pixels differ, and where. */
  summary: string;
  /** The actual picture, dimmed, with the pixels that differ lit. */
  diff?: Picture;
}

export function comparePictures(
  expected: Picture,
  actual: Picture,
  ignore: StepOf<"picture">["ignore"] = [],
): Mismatch | undefined {
  const { width, height } = actual;
  if (expected.width !== width || expected.height !== height)
    return {
      pixels: width * height,
      summary: `it is ${width}×${height}, not ${expected.width}×${expected.height}`,
    };
  const differing: number[] = [];
  let [left, top, right, bottom] = [width, height, 0, 0];
  for (let at = 0; at < actual.pixels.length; at++) {
    if (actual.pixels[at] === expected.pixels[at]) continue;
    const [x, y] = [at % width, Math.floor(at / width)];
    if (ignore.some((box) => x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height))
      continue;
    differing.push(at);
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
  }
  if (differing.length === 0) return undefined;
  const pixels = actual.pixels.map((pixel) => OPAQUE | ((pixel >> 2) & 0x3f3f3f));
  for (const at of differing) pixels[at] = MAGENTA;
  const count = differing.length === 1 ? "1 pixel differs" : `${differing.length} pixels differ`;
  return {
    pixels: differing.length,
    summary: `${count}, within x ${left} to ${right} and y ${top} to ${bottom}`,
    diff: { width, height, pixels },
  };
}

/** Puts the pictures in one PNG, from left to right. */
export function sideBySide(...given: (Picture | undefined)[]): Uint8Array {
  const pictures = given.filter((picture) => picture !== undefined);
  const width = pictures.reduce((sum, picture) => sum + picture.width + GAP, -GAP);
  const sheet = blankPicture(width, Math.max(...pictures.map(({ height }) => height)));
  sheet.pixels.fill(GREY);
  let left = 0;
  for (const picture of pictures) {
    for (let y = 0; y < picture.height; y++)
      sheet.pixels.set(picture.pixels.subarray(y * picture.width, (y + 1) * picture.width), y * width + left);
    left += picture.width + GAP;
  }
  return encodePng(shrink(sheet, Math.floor((sheet.height * limits.imageSide) / width)));
}
