import type { CoreDescription } from "../libretro/description.ts";

export const mgba: CoreDescription = {
  name: "mgba",
  version: "4.2.3",
  libraryName: "mGBA",
  licence: { name: "MPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/mgba",
};
