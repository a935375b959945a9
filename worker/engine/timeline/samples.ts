/** Hashes of what a run looked like as it was played, for a replay on another core version to be compared with. */
import { concatBytes } from "@noble/hashes/utils.js";
import { hashWords } from "../../base/hash.ts";
import { copyAreas } from "../../base/memory/areas.ts";
import type { Bus } from "../../base/memory/bus.ts";
import { type Picture, screenHash, shrink } from "../../formats/pictures/picture.ts";
import { decodePng } from "../../formats/pictures/read-png.ts";
import type { Position } from "../journal/journal.ts";
import type { Sample, Thumbnail } from "../storage/records.ts";

/** It starts with the size of the RAM, so that a romtab which lists other regions knows not to compare it. */
export function ramHash(bus: Bus): string {
  const ram = concatBytes(...copyAreas(bus, undefined, undefined).map(({ bytes }) => bytes));
  return `${ram.length}:${hashWords(new Int32Array(ram.buffer, 0, ram.length >> 2))}`;
}

export function sampleOf(position: Position, picture: Picture, ram?: string): Sample {
  return { position, lines: picture.height, picture: screenHash(picture), ram };
}

/** A damaged picture gives no sample, since it is no reason to refuse a run. */
export function sampleOfPng({ position, png, ram }: Thumbnail): Sample | undefined {
  try {
    return sampleOf(position, decodePng(png), ram);
  } catch {
    return undefined;
  }
}

/** `drawing` means that the picture differs while all of RAM is the same, so the game itself plays as it did. */
export function mismatchOf(
  sample: Sample,
  picture: Picture,
  bus: Bus,
): "ram" | "picture" | "drawing" | undefined {
  const ram = sample.ram && ramHash(bus);
  const hasRam = ram !== undefined && ram.split(":")[0] === sample.ram?.split(":")[0];
  if (hasRam && ram !== sample.ram) return "ram";
  if (screenHash(shrink(picture, sample.lines)) === sample.picture) return undefined;
  return hasRam ? "drawing" : "picture";
}
