/** Arguments that several live tools share. */
import * as z from "zod";
import { integer } from "../../../../worker/base/calls/fields.ts";
import { limits } from "../../../../worker/base/limits.ts";

export const MAX_BYTES = 4 * 1024 * 1024;

export const byteCount = integer(1, MAX_BYTES);
export const frameCount = integer(1, limits.framesPerCall);
/** Takes 32 bits, signed or unsigned. */
export const int32 = integer(-(2 ** 31), 2 ** 32 - 1);
export const maxFrames = frameCount.default(600).describe("Give up after this many frames. Default 600");

export const device = z.string().default(":maincpu").describe('A device tag. Default ":maincpu"');
export const addressSpace = z
  .string()
  .default("program")
  .describe('Of the device: "program" (default), "io", "data" or "opcodes"');

export function seconds(byDefault: number, meaning = "Wall-clock seconds") {
  return z.number().min(0.01).max(3600).default(byDefault).describe(`${meaning}. Default ${byDefault}`);
}

export function instructionCount(max: number, byDefault: number) {
  return integer(1, max).default(byDefault).describe("Instructions");
}

export const SIDE_EFFECTS =
  "Reads go over the bus, so reading a device's register can have side effects, as it would for the game.";

export type Span = { address: number; length: number };
export type Space = { device: string; addressSpace: string };

export interface SpaceDescription {
  endian: "little" | "big";
  mask: number;
  ram: { first: number; last: number }[];
}
