import type { RomChip } from "../../base/memory/rom-chip.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { statics } from "../../cores/snes9x/layout.json";

export function romChips({ heap }: Core, rom: Uint8Array): RomChip[] {
  return [{ offset: 0, bytes: heap.span(heap.u32(statics.Memory.ROM), rom.length) }];
}
