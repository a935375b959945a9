/** Arguments that several of the console tools take. */

import * as z from "zod";
import { address, base64Bytes, integer, path, record } from "../base/calls/fields.ts";
import { limits } from "../base/limits.ts";
import { frameCount } from "../engine/calls/running.ts";
import { MOST_WATCHED_BYTES } from "../features/memory/place.ts";

export const fileInput = {
  path: path.optional(),
  base64: base64Bytes.optional().describe("The file itself"),
};

export const romSource = {
  path: path.optional(),
  base64: base64Bytes.optional().describe('The file itself, with "name"'),
  name: z.string().max(255).optional().describe('The file\'s name, for "base64"'),
  platform: z.string().optional().describe("Only if the content does not tell"),
  entry: z.string().optional().describe("Which file of an archive"),
};

export const libraryRom = z.string().min(1).describe("A library game's id, title, file name or SHA-1");

export const placeArguments = {
  address: address.optional().describe('A number, "$C06C", name+offset or coins[1].x'),
  region: z.string().optional().describe('A name from op "regions"'),
  offset: integer(0, limits.romBytes).optional().describe("In the region. Default 0"),
  length: integer(1, limits.romBytes).optional().describe("In bytes"),
};

export const noteText = z.string().max(2000).describe("Kept with the frame");

export const siteUrl = z.url({ protocol: /^https?$/ }).optional();

export const watchedRange = {
  ...placeArguments,
  length: integer(1, MOST_WATCHED_BYTES).optional().describe("Default: the variable's size, or 1"),
};

export const coordinate = integer(0, 2 ** 16);
export const pixel = z.array(coordinate).length(2, "Give [x, y]");

export const maxFrames = (usual: number) => frameCount.default(usual).describe("Frames to go at most");

export const observed = {
  frames: frameCount.optional().describe("New frames to run and watch"),
  from: integer(0, limits.runFrames).optional().describe("Or look back to this frame. Default: 600 back"),
};

export const depth = integer(0, 1000).optional().describe("Stack frame; 0 is innermost");

export const romPlace = {
  offset: integer(0, limits.romBytes).optional(),
  address: address.optional(),
  bank: integer(0, 2 ** 16).optional(),
  length: integer(1, limits.romBytes).optional(),
};

const flag = z.boolean().optional();
export const cpuMode = record({ thumb: flag, shortA: flag, shortIndex: flag })
  .optional()
  .describe("ARM: thumb. 65816: shortA and shortIndex, for 8 bits");
