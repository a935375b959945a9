import type { CoreDescription } from "../libretro/description.ts";

export const gambatte: CoreDescription = {
  name: "gambatte",
  libraryName: "Gambatte",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/gambatte-libretro",
  // The case for P1 ($FF00) in Memory::nontrivial_ff_read.
  padReads: [0xc7438],
};
