import { and, local } from "../instrumentation/expressions.ts";
import { padRead, setLocal, skipLoop } from "../prepare/insertions.ts";
import { characterPort } from "../prepare/print-taps.ts";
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

/** No chip answers in the last kilobyte of the hardware's bank. */
export const printTaps = [characterPort({ at: sites.IOWrite }, 0x1c00, and(local(0), 0x1fff), local(1))];
