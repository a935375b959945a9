/** Where Genesis Plus GX keeps what libretro does not list. Its 8-bit consoles use the same arrays. */
export const HeapAddress = {
  /** `z80_readmap`: a pointer for each 1 KB of the Master System's bus. */
  Z80_READ_MAP: 4100560,
  /** `m68k.memory_map`: a pointer and four handlers for each 64 KB of the 68000's bus. */
  M68K_MAP: 4101092,
  /** `m68k.cycles` */
  M68K_CYCLES: 4106224,
  /** `psg.regs`: eight 32-bit numbers. */
  PSG_REGISTERS: 4308684,
  /** `sram.detected`: whether the header declares save RAM. */
  SRAM_DECLARED: 4585952,
  SRAM_ON: 4585953,
  SRAM_BUS_ADDRESS: 4585956,
  SRAM: 4585968,
  /** `io_reg` */
  IO_REGISTERS: 4659648,
  /** `sat` */
  SPRITE_CACHE: 5846428,
  VRAM: 5847452,
  CRAM: 5912988,
  VSRAM: 5913116,
  VDP_REGISTERS: 5913248,
  /** `odd_frame` */
  ODD_FIELD: 5913308,
  /** `v_counter` */
  LINE: 5919518,
  /** `mcycles_vdp` */
  LINE_BEGAN: 5919936,
  Z80_RAM: 5985552,
  ROM: 6059352,
} as const;
