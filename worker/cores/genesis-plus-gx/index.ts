import type { CoreDescription } from "../libretro/description.ts";

/** The heap addresses of `m68k.aerr_enabled`, `m68k.aerr_address` and `config.force_dtack`. */
export const ADDRESS_ERRORS_ARE_ON = 4106420;
const BAD_ADDRESS = 4106580;
export const NEVER_LOCKS_UP = 16551664;

/** Indices of `taps`. */
export const GenesisTap = { ODD_ADDRESS: 0, LOCKUP: 1, Z80_LOCKUP: 2 } as const;

export const genesisPlusGx: CoreDescription = {
  name: "genesis_plus_gx",
  version: "4.2.3",
  libraryName: "Genesis Plus GX",
  licence: { name: "Genesis Plus GX licence", commercialUse: false },
  source: "https://github.com/EmulatorJS/Genesis-Plus-GX",
  taps: [
    { kind: "oddAddress", address: BAD_ADDRESS, type: 5 },
    // The 68000's handlers of the bus, then the Z80's.
    { kind: "optionRead", address: NEVER_LOCKS_UP, type: 11, within: [0x17fb8f, 0x221521] },
    { kind: "optionRead", address: NEVER_LOCKS_UP, type: 11, within: [0x3020d4, 0x302773] },
  ],
};
