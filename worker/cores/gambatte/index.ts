import { exposedSlots } from "../libretro/api.ts";
import type { CoreDescription } from "../libretro/description.ts";

export const Slot = exposedSlots("nontrivial_write", "oamChange", "doCgbColorChange");

export const gambatte: CoreDescription = {
  name: "gambatte",
  version: "4.2.3",
  libraryName: "Gambatte",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/gambatte-libretro",
  exposed: Slot,
};
