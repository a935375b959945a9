import type { CoreDescription } from "../libretro/description.ts";
import { padRead, skipFunction } from "../wasm/insertions.ts";

/** The file in which the core keeps an FA2 cartridge's flash. It aborts if a game reads that before it exists. */
export const FA2_FLASH = { name: ".Untitled_flash.dat", size: 256 };

export const stella2014: CoreDescription = {
  name: "stella2014",
  libraryName: "Stella 2014",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/stella2014-libretro",
  workingFiles: [FA2_FLASH],
  insertions: [
    // The cases for SWCHA and SWCHB in M6532::peek.
    ...[0x26053b, 0x2605de].map(padRead),
    // The cases for INPT0 to INPT5 in TIA::peek.
    ...[0x25ab45, 0x25abef, 0x25ac99, 0x25ad43, 0x25aded, 0x25ae5b].map(padRead),
    // blend_frames_null_32, the palette lookup.
    skipFunction(0x22573f),
  ],
};
