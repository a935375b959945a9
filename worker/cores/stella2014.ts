import type { CoreDescription } from "../libretro/description.ts";

export const stella2014: CoreDescription = {
  name: "stella2014",
  libraryName: "Stella 2014",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/stella2014-libretro",
  padReads: [],
};
