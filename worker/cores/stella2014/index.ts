import { exposedSlots } from "../libretro/api.ts";
import type { CoreDescription } from "../libretro/description.ts";

/** The file in which the core keeps an FA2 cartridge's flash. It aborts if a game reads that before it exists. */
export const FA2_FLASH = { name: ".Untitled_flash.dat", size: 256 };

export const Slot = exposedSlots("System_poke");

export const stella2014: CoreDescription = {
  name: "stella2014",
  version: "4.2.3",
  libraryName: "Stella 2014",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/stella2014-libretro",
  exposed: Slot,
  workingFiles: [FA2_FLASH],
};
