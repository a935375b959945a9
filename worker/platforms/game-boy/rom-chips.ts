import type { Core } from "../../libretro/core.ts";
import type { RomChip } from "../../memory/rom-chip.ts";

const BANK_SIZE = 0x4000;

export function romChips(core: Core, rom: Uint8Array): RomChip[] {
  // Gambatte loads whole banks only.
  const size = rom.length - (rom.length % BANK_SIZE);
  return [{ offset: 0, bytes: core.heap.span(core.mapped(0).byteOffset, size) }];
}
