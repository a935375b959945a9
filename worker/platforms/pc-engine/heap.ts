/** Where Beetle PCE keeps what libretro does not list. */
export const HeapAddress = {
  SF2_BANK_MASK: 2622660,
  ROM_POINTER: 2623700,
  SF2_BANK: 2623708,
  PC: 2624156,
  A: 2624160,
  X: 2624161,
  Y: 2624162,
  S: 2624163,
  P: 2624164,
  /** All ones while P allows interrupts. */
  INTERRUPT_MASK: 2624168,
  /** Nine of them: the last repeats the first, for code that runs past $FFFF. */
  MPR: 2624184,
  /** `HuCPU.FastPageR`: for each page of plain memory, what to add to an address to find it in the heap. */
  PAGES: 2624240,
  /** `HuCPU.FastMap`: a pointer for each physical bank that is plain memory. */
  BANKS: 2624276,
  VCE_POINTER: 2627456,
  PSG_POINTER: 2661288,
} as const;
