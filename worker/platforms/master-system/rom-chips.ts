import type { Core } from "../../libretro/core.ts";
import type { RomChip } from "../../memory/rom-chip.ts";
import { HeapAddress } from "../genesis/heap.ts";

export function romChips({ heap }: Core, rom: Uint8Array): RomChip[] {
  return [{ offset: 0, bytes: heap.span(HeapAddress.ROM, rom.length) }];
}
