/** Functions that a core has in no table, and which the build puts there so that the host can call them. */

/** RetroArch's unused dummy core has these slots, past those of the host's callbacks. */
export const FIRST_EXPOSED_SLOT = 162;

/** By core and by their names in its source, each with its index in the binary. A core can have eight. */
export const EXPOSED = {
  gambatte: { nontrivial_write: 503, oamChange: 925, doCgbColorChange: 1099 },
  genesis_plus_gx: {
    color_update_m4: 487,
    vdp_reg_w: 540,
    vdp_sms_ctrl_w: 633,
    color_update_m5: 685,
    psg_write: 854,
  },
  mednafen_pce: { FixTileCache: 668, FixPCache: 878, VDC_Write: 1652 },
  prosystem: { memory_Write: 577 },
  snes9x: { S9xSetByte: 485, S9xSetPPU: 522, SMP_mmio_write: 526, S9xUpdateScreen: 582, S9xSetCPU: 1029 },
  stella2014: { System_poke: 487 },
  vice_x64: { maincpu_mainloop: 1472 },
} as const;

export function exposedBy(core: string): number[] {
  return Object.values((EXPOSED as Record<string, Record<string, number>>)[core] ?? {});
}

/** The slot of each. */
export function slotsOf<Name extends string>(functions: Record<Name, number>): Record<Name, number> {
  const slots = Object.keys(functions).map((name, at) => [name, FIRST_EXPOSED_SLOT + at]);
  return Object.fromEntries(slots);
}
