import { padRead, skipFunction } from "../prepare/insertions.ts";
import { sites } from "./code.json";

export const insertions = [
  ...[sites.M6532_peek.SWCHA, sites.M6532_peek.SWCHB, ...sites.TIA_peek.INPT].map(padRead),
  // This is the palette lookup.
  skipFunction(sites.blend_frames_null_32),
];
