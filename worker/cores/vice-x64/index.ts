import { exposedSlots } from "../libretro/api.ts";
import type { CoreDescription } from "../libretro/description.ts";

export const Slot = exposedSlots("maincpu_mainloop");

export const viceX64: CoreDescription = {
  name: "vice_x64",
  version: "4.2.3",
  libraryName: "VICE x64",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/vice-libretro",
  exposed: Slot,
};
