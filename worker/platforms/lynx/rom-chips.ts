import { viewOf } from "../../base/bytes.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import { fields, statics } from "../../cores/handy/layout.json";
import type { Core } from "../../cores/libretro/core.ts";
import { BLOCKS, isBs93, isLnx, LNX_HEADER_SIZE, Lnx } from "./formats.ts";

export function romChips({ heap }: Core, rom: Uint8Array): RomChip[] {
  // Such a program is copied to RAM, and there is no cartridge.
  if (isBs93(rom)) return [];
  const chip = (bank: number, offset: number, size: number): RomChip => ({
    offset,
    bytes: heap.span(
      heap.u32(heap.u32(heap.u32(statics.lynx) + fields.CSystem.mCart) + fields.CCart.mCartBank0 + bank * 4),
      size,
    ),
  });
  if (!isLnx(rom)) return [chip(0, 0, rom.length)];
  const sizeOf = (bank: number) => viewOf(rom).getUint16(Lnx.BLOCK_SIZES + bank * 2, true) * BLOCKS;
  return [chip(0, LNX_HEADER_SIZE, sizeOf(0)), chip(1, LNX_HEADER_SIZE + sizeOf(0), sizeOf(1))];
}
