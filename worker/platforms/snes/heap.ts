/** Snes9x's map of the bus. For each 4 KB it has a `Block`, or what to add to an address in its bank to find it in the heap. */
import { statics } from "../../cores/snes9x/layout.json";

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

/** The entry of `Memory.Map` for an address on the bus. */
export function mapEntry(address: number): number {
  return statics.Memory.Map + (address >> 12) * 4;
}
