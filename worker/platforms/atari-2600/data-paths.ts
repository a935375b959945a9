import type { DataPaths } from "../contract/data-paths.ts";
import { lastSent } from "../shared/data-ports.ts";

const [SWCHA, SWCHB] = [0x280, 0x282];
/** These are INPT0 to INPT5. */
const INPUTS = [0x38, 0x39, 0x3a, 0x3b, 0x3c, 0x3d];

export const dataPaths: DataPaths = {
  // These are the TIA's registers.
  dataPorts: Array.from({ length: 0x2d }, (_, at) => at),
  controllerPorts: [...INPUTS, SWCHA, SWCHB],
  narrowRegions: ["palette"],
  connect: () => ({ sourceOf: lastSent }),
};
