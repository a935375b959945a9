import { padRead, skipFunction } from "../prepare/insertions.ts";
import { sites } from "./code.json";

export const insertions = [
  padRead(sites.S9xGetCPU.serialPorts),
  padRead(sites.S9xGetCPU.autoRead),
  // The core's own frame skip would change when the sprite overflow flags are set.
  skipFunction(sites.RenderScreen),
];
