import { padRead, skipLoop } from "../prepare/insertions.ts";
import { sites } from "./code.json";

export const insertions = [
  // This function shifts out one bit of a pad.
  padRead(sites.ReadGP),
  ...[sites.DoLine.CopySprites, sites.DoLine.greyscale, ...sites.DoLine.emphasis].map(skipLoop),
  skipLoop(sites.retro_run_blit.palette),
];
