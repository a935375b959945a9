/** Where Snes9x keeps its state. */

/** Fields of `Memory`, `PPU`, `DMA`, and the sound CPU and its DSP. */
export const Field = {
  ROM: 2341072,
  /** Points to the last byte written to each register, by its address. */
  FILL_RAM: 2406632,
  BWRAM: 2406636,
  /** For each 4 KB of the bus, a `Block`, or what to add to an address in its bank to find it in the heap. */
  MAP: 2406656,
  SRAM_MASK: 2447720,
  /** `PPU.BG[0].HOffset` */
  BG_SCROLL: 1124390,
  CGRAM: 1124442,
  OAM: 1126512,
  FIRST_SPRITE: 1127056,
  /** `PPU.MatrixA` */
  MATRIX: 1127084,
  /** `PPU.FixedColourRed`, then green and blue. */
  FIXED_COLOUR: 1127148,
  /** `IPPU.CurrentLine`, and the renderer's `LineData` and `LineMatrixData`. */
  LINES_DRAWN: 1127616,
  LINE_SCROLLS: 1194400,
  LINE_MATRICES: 1198240,
  DMA: 1131248,
  ARAM_POINTER: 2453008,
  DSP_REGISTERS: 2456184,
} as const;

/** `CMemory::MAP_*`. Those left out belong to coprocessors. */
export const Block = {
  CPU: 0,
  PPU: 1,
  LOROM_SRAM: 2,
  HIROM_SRAM: 4,
  SA1_RAM: 6,
  BWRAM: 7,
  READ_ONLY_SRAM: 12,
  NONE: 18,
  LAST: 19,
} as const;

/** The entry of `Field.MAP` for an address on the bus. */
export function mapEntry(address: number): number {
  return Field.MAP + (address >> 12) * 4;
}
