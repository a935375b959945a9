import type { RomChip } from "../../base/memory/rom-chip.ts";
import type { Core } from "../../cores/libretro/core.ts";

const BANK_SIZE = 0x4000;

export function romChips(core: Core, rom: Uint8Array): RomChip[] {
  // Gambatte loads whole banks only.
  const size = rom.length - (rom.length % BANK_SIZE);
  return [{ offset: 0, bytes: core.heap.span(core.mapped(0).byteOffset, size) }];
}
