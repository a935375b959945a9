import { integer } from "../../../../../worker/base/calls/fields.ts";
import { limits } from "../../../../../worker/base/limits.ts";

export const maxFrames = integer(1, limits.framesPerCall)
  .default(600)
  .describe("Give up after this many frames. Default 600");

export function count(most: number, byDefault: number) {
  return integer(1, most).default(byDefault).describe("Instructions");
}
