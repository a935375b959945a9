import type { RomChip } from "../../base/memory/rom-chip.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { HeapAddress } from "./heap.ts";

export function romChips({ heap }: Core, rom: Uint8Array): RomChip[] {
  return [{ offset: 0, bytes: heap.span(HeapAddress.ROM, rom.length + (rom.length % 2)), wordSwapped: true }];
}
