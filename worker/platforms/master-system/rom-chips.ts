import type { RomChip } from "../../base/memory/rom-chip.ts";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import type { Core } from "../../cores/libretro/core.ts";

export function romChips({ heap }: Core, rom: Uint8Array): RomChip[] {
  return [{ offset: 0, bytes: heap.span(statics.cart.rom, rom.length) }];
}
