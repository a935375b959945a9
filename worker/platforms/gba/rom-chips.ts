import type { Core } from "../../libretro/core.ts";
import type { RomChip } from "../../memory/rom-chip.ts";
import { boardField } from "./board.ts";

export function romChips(core: Core, rom: Uint8Array): RomChip[] {
  const pointer = core.heap.u32(boardField(core, "rom"));
  // A multiboot ROM is copied to EWRAM, and there is no cartridge.
  return pointer === 0 ? [] : [{ offset: 0, bytes: core.heap.span(pointer, rom.length) }];
}
