import type { CoreDescription } from "../libretro/description.ts";

export const prosystem: CoreDescription = {
  name: "prosystem",
  version: "4.2.3",
  libraryName: "ProSystem",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/prosystem-libretro",
};
