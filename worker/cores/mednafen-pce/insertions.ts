import { padRead, setLocal, skipLoop } from "../prepare/insertions.ts";
import { sites } from "./code.json";

/** The parameter of `VDC::Run` with which it draws nothing, but still finds sprite collisions. */
const SKIP = 3;

export const insertions = [
  padRead(sites.INPUT_Read.end),
  setLocal(sites.VDC_Run.start, SKIP, 1),
  skipLoop(sites.OwlResampler_Resample.filter),
  skipLoop(sites.retro_run.scaling),
  skipLoop(sites.retro_run.blending),
];
