import { holds, viewOf } from "../../base/bytes.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import { fields, statics } from "../../cores/handy/layout.json";
import type { Core } from "../../cores/libretro/core.ts";

const [LNX_HEADER_SIZE, LNX_BLOCK_SIZES] = [64, 4];
const BLOCKS = 256;

export function romChips({ heap }: Core, rom: Uint8Array): RomChip[] {
  // Such a program is copied to RAM, and there is no cartridge.
  if (holds(rom, 6, "BS93")) return [];
  const chip = (bank: number, offset: number, size: number): RomChip => ({
    offset,
    bytes: heap.span(
      heap.u32(heap.u32(heap.u32(statics.lynx) + fields.CSystem.mCart) + fields.CCart.mCartBank0 + bank * 4),
      size,
    ),
  });
  if (!holds(rom, 0, "LYNX")) return [chip(0, 0, rom.length)];
  const sizeOf = (bank: number) => viewOf(rom).getUint16(LNX_BLOCK_SIZES + bank * 2, true) * BLOCKS;
  return [chip(0, LNX_HEADER_SIZE, sizeOf(0)), chip(1, LNX_HEADER_SIZE + sizeOf(0), sizeOf(1))];
}
