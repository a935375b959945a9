import type { CoreDescription } from "../libretro/description.ts";

export const mgba: CoreDescription = {
  name: "mgba",
  libraryName: "mGBA",
  licence: { name: "MPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/mgba",
  // The case for KEYINPUT in GBAIORead.
  padReads: [0x6c716],
};
