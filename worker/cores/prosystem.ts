import type { CoreDescription } from "../libretro/description.ts";

export const prosystem: CoreDescription = {
  name: "prosystem",
  libraryName: "ProSystem",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/prosystem-libretro",
  // No instruction fits: memory_Read (0x4a0da, with the address in local 0) loads a port as it does RAM.
  padReads: [],
};
