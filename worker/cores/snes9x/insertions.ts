import { local } from "../instrumentation/expressions.ts";
import { padRead, skipFunction } from "../prepare/insertions.ts";
import { characterPort } from "../prepare/print-taps.ts";
import { functions, sites } from "./code.json";

export const insertions = [
  padRead(sites.S9xGetCPU.serialPorts),
  padRead(sites.S9xGetCPU.autoRead),
  // The core's own frame skip would change when the sprite overflow flags are set.
  skipFunction(sites.RenderScreen),
];

/** This is the character port of no$sns, at an address of the B bus where a console has nothing. */
export const printTaps = [characterPort({ entry: functions.S9xSetPPU }, 0x21fc, local(1), local(0))];
