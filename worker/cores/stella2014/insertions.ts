import { and, local } from "../instrumentation/expressions.ts";
import { padRead, skipFunction } from "../prepare/insertions.ts";
import { characterPort } from "../prepare/print-taps.ts";
import { sites } from "./code.json";

export const insertions = [
  ...[sites.M6532_peek.SWCHA, sites.M6532_peek.SWCHB, ...sites.TIA_peek.INPT].map(padRead),
  // This is the palette lookup.
  skipFunction(sites.blend_frames_null_32),
];

/** The TIA has no register $2D. No stack, loop that clears the zero page or 3F cartridge reaches this mirror of it. */
export const printTaps = [
  characterPort({ at: sites.System_poke.start }, 0x046d, and(local(1), 0x1fff), local(2)),
];
