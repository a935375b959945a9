import { local } from "../instrumentation/expressions.ts";
import { padRead, skipLoop } from "../prepare/insertions.ts";
import { characterPort } from "../prepare/print-taps.ts";
import { functions, sites } from "./code.json";

export const insertions = [
  // This function shifts out one bit of a pad.
  padRead(sites.ReadGP),
  ...[sites.DoLine.CopySprites, sites.DoLine.greyscale, ...sites.DoLine.emphasis].map(skipLoop),
  skipLoop(sites.retro_run_blit.palette),
];

/** The CPU's test registers are switched off in a console, and llvm-mos has Mesen print from the first of them. */
export const printTaps = [characterPort({ entry: functions.BNull }, 0x4018, local(0), local(1))];
