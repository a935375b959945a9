import type { CoreDescription } from "../libretro/description.ts";

export const genesisPlusGx: CoreDescription = {
  name: "genesis_plus_gx",
  libraryName: "Genesis Plus GX",
  licence: { name: "Genesis Plus GX licence", commercialUse: false },
  source: "https://github.com/EmulatorJS/Genesis-Plus-GX",
  padReads: [],
};
