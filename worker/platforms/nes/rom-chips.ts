import type { RomChip } from "../../base/memory/rom-chip.ts";
import { statics } from "../../cores/fceumm/layout.json";
import type { Core } from "../../cores/libretro/core.ts";
import { inesLayout } from "./ines.ts";

export function romChips({ heap }: Core, rom: Uint8Array): RomChip[] {
  const { prgStart, prgSize, chrStart, chrSize } = inesLayout(rom);
  return [
    { offset: prgStart, bytes: heap.span(heap.u32(statics.PRGptr), prgSize) },
    { offset: chrStart, bytes: heap.span(heap.u32(statics.CHRptr), chrSize) },
  ];
}
