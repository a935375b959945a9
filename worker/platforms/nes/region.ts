/** Only NES 2.0 headers reliably say which console a game is for. Emulators take the rest from the file's name. */
import type { Assumption } from "../contract/platform.ts";

export const PAL_OPTIONS = { fceumm_region: "PAL" };

/** These match the region tags of GoodNES and No-Intro. A game that is also for the USA or Japan runs as NTSC. */
const PAL_LETTERS = /\((?:[EeAFGIS]|Sw)\)/;
const PAL_WORDS =
  /\((?:(?:Europe|PAL|Australia|France|Germany|Italy|Spain|Sweden|Netherlands|UK)(?:, *)?)+\)/i;

export function regionOf(name: string, isPalByHeader: boolean): Assumption | undefined {
  const tag = (PAL_LETTERS.exec(name) ?? PAL_WORDS.exec(name))?.[0];
  if (tag === undefined && !isPalByHeader) return undefined;
  return {
    coreOptions: PAL_OPTIONS,
    note: `It runs as on a PAL console, at 50 frames a second, as its ${tag ? `name has ${tag}` : "header says"}.`,
  };
}
