import type { CoreDescription } from "../libretro/description.ts";

export const fceumm: CoreDescription = {
  name: "fceumm",
  libraryName: "FCEUmm",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/libretro-fceumm",
  // The start of ReadGP, which shifts out one bit of a pad.
  padReads: [0x2a4bbb],
};
