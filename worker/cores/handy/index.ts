import type { CoreDescription } from "../libretro/description.ts";

export const handy: CoreDescription = {
  name: "handy",
  version: "4.2.3",
  libraryName: "Handy",
  licence: { name: "Zlib", commercialUse: true },
  source: "https://github.com/EmulatorJS/libretro-handy",
  frameCopyBytes: 0x40000,
};
