import type { RomChip } from "../../base/memory/rom-chip.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { boardField } from "./board.ts";

export function romChips(core: Core, rom: Uint8Array): RomChip[] {
  const pointer = core.heap.u32(boardField(core, "rom"));
  // A multiboot ROM is copied to EWRAM, and there is no cartridge.
  return pointer === 0 ? [] : [{ offset: 0, bytes: core.heap.span(pointer, rom.length) }];
}
