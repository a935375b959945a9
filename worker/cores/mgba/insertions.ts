import { padRead, skipFunction } from "../prepare/insertions.ts";
import { sites } from "./code.json";

export const insertions = [
  padRead(sites.GBAIORead.KEYINPUT),
  // This is the resampler.
  skipFunction(sites.mInterpolatorSincInterpolate, 0),
  // The core's own frame skip leaves this out too.
  skipFunction(sites.GBAVideoSoftwareRendererDrawScanline),
];
