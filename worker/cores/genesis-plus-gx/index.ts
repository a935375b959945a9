import type { CoreDescription } from "../libretro/description.ts";
import { statics } from "./layout.json";

/** Indices of `taps`. */
export const GenesisTap = { ODD_ADDRESS: 0, LOCKUP: 1, Z80_LOCKUP: 2 } as const;

export const genesisPlusGx: CoreDescription = {
  name: "genesis_plus_gx",
  version: "4.2.3",
  libraryName: "Genesis Plus GX",
  licence: { name: "Genesis Plus GX licence", commercialUse: false },
  source: "https://github.com/EmulatorJS/Genesis-Plus-GX",
  taps: [
    { kind: "oddAddress", address: statics.m68k.aerr_address, type: 5 },
    // The 68000's handlers of the bus, then the Z80's.
    { kind: "optionRead", address: statics.config.force_dtack, type: 11, within: [0x17fb8f, 0x221521] },
    { kind: "optionRead", address: statics.config.force_dtack, type: 11, within: [0x3020d4, 0x302773] },
  ],
};
