import { exposedSlots } from "../libretro/api.ts";
import type { CoreDescription } from "../libretro/description.ts";

export const Slot = exposedSlots("S9xSetByte", "S9xSetPPU", "SMP_mmio_write", "S9xUpdateScreen", "S9xSetCPU");

export const snes9x: CoreDescription = {
  name: "snes9x",
  version: "4.2.3",
  libraryName: "Snes9x",
  licence: { name: "Snes9x licence", commercialUse: false },
  source: "https://github.com/EmulatorJS/snes9x",
  exposed: Slot,
};
