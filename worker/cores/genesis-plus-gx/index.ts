import { exposedSlots } from "../libretro/api.ts";
import type { CoreDescription } from "../libretro/description.ts";
import { statics } from "./layout.json";

/** Indices of `taps`. */
export const GenesisTap = { ODD_ADDRESS: 0, LOCKUP: 1, Z80_LOCKUP: 2 } as const;

export const Slot = exposedSlots(
  "color_update_m4",
  "vdp_reg_w",
  "vdp_sms_ctrl_w",
  "color_update_m5",
  "psg_write",
);

export const genesisPlusGx: CoreDescription = {
  name: "genesis_plus_gx",
  version: "4.2.3",
  libraryName: "Genesis Plus GX",
  licence: { name: "Genesis Plus GX licence", commercialUse: false },
  source: "https://github.com/EmulatorJS/Genesis-Plus-GX",
  exposed: Slot,
  taps: [
    { kind: "oddAddress", address: statics.m68k.aerr_address },
    // The 68000's bus handlers read this option before they lock up, and so do the Z80's.
    { kind: "optionRead", address: statics.config.force_dtack },
    { kind: "optionRead", address: statics.config.force_dtack },
  ],
};
