import type { DataPaths } from "../contract/data-paths.ts";
import { lastSent } from "../shared/data-ports.ts";
import { pixelOf } from "./pixel.ts";

const [SWCHA, SWCHB] = [0x280, 0x282];
/** These are INPT0 to INPT5. */
const INPUTS = [0x08, 0x09, 0x0a, 0x0b, 0x0c, 0x0d];

export const dataPaths: DataPaths = {
  // These are the registers of the TIA's sound and of MARIA.
  dataPorts: Array.from({ length: 0x2b }, (_, at) => 0x15 + at),
  controllerPorts: [...INPUTS, SWCHA, SWCHB],
  narrowRegions: [],
  pixel: pixelOf,
  lineDrawnAt: 28,
  connect: () => ({ sourceOf: lastSent }),
};
