import type { CoreDescription } from "../libretro/description.ts";

export const prosystem: CoreDescription = {
  name: "prosystem",
  libraryName: "ProSystem",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/prosystem-libretro",
  // In memory_Read: INPT0 to INPT5, SWCHA and SWCHB.
  padReads: [{ at: 0x4a0da, local: 0, addresses: [0x08, 0x09, 0x0a, 0x0b, 0x0c, 0x0d, 0x280, 0x282] }],
};
