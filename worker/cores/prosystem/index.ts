import { exposedSlots } from "../libretro/api.ts";
import type { CoreDescription } from "../libretro/description.ts";

/** Bits of `cartridge_flags`. The second is romtab's own, and switches on the insertions of `dma.ts`. */
export const CartridgeFlag = { STEALS_CYCLES: 0x01, COUNTS_TRULY: 0x40 } as const;

export const Slot = exposedSlots("memory_Write");

export const prosystem: CoreDescription = {
  name: "prosystem",
  version: "4.2.3",
  libraryName: "ProSystem",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/prosystem-libretro",
  exposed: Slot,
};
