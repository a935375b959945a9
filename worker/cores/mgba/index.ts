import type { CoreDescription } from "../libretro/description.ts";

export const mgba: CoreDescription = {
  name: "mgba",
  libraryName: "mGBA",
  licence: { name: "MPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/mgba",
};
