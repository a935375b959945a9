import { exposedSlots } from "../libretro/api.ts";
import type { CoreDescription } from "../libretro/description.ts";

export const Slot = exposedSlots("FixTileCache", "FixPCache", "VDC_Write");

export const mednafenPce: CoreDescription = {
  name: "mednafen_pce",
  version: "4.2.3",
  libraryName: "Beetle PCE",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/beetle-pce-libretro",
  exposed: Slot,
};
