import type { RomChip } from "../../base/memory/rom-chip.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { inesLayout } from "./ines.ts";

/** FCEUmm's `PRGptr[0]` and `CHRptr[0]`. */
const [PRG_POINTER, CHR_POINTER] = [2183344, 2183216];

export function romChips({ heap }: Core, rom: Uint8Array): RomChip[] {
  const { prgStart, prgSize, chrStart, chrSize } = inesLayout(rom);
  return [
    { offset: prgStart, bytes: heap.span(heap.u32(PRG_POINTER), prgSize) },
    { offset: chrStart, bytes: heap.span(heap.u32(CHR_POINTER), chrSize) },
  ];
}
