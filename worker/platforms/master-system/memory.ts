import { locatePointer, type MemoryMap, OPEN_BUS, type Region } from "../../base/memory/map.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { saveRam } from "../genesis/battery.ts";
import { chipRegisters } from "../genesis/memory.ts";
import { ramRegion, registerRegion, videoRegion } from "../shared/regions.ts";

export const SRAM_SIZE = 0x8000;
const PAGE_SIZE = 0x400;

export function memory(core: Core, rom: Region): MemoryMap {
  const { heap } = core;
  const ram = ramRegion("ram", "Work RAM", core.memory(MemoryId.SYSTEM_RAM), 0xc000);
  const sram = ramRegion(
    "sram",
    "Cartridge RAM, in banks of 16 KB",
    saveRam(core, SRAM_SIZE),
    (offset) => 0x8000 + (offset % 0x4000),
  );
  const vdp = registerRegion("vdp", "The VDP's registers, as last written", heap.span(statics.reg, 11));
  const spritesAt = ((vdp.bytes[5] ?? 0) & 0x7e) << 7;

  const locate: MemoryMap["locate"] = (address) => {
    const page = Math.floor(address / PAGE_SIZE);
    const pointer = heap.u32(statics.z80_readmap + page * 4) + (address % PAGE_SIZE);
    const offset = pointer - statics.cart.rom;
    if (offset >= 0 && offset < rom.bytes.length) return { region: rom, offset };
    return locatePointer([ram, sram], pointer) ?? OPEN_BUS;
  };

  return {
    regions: [
      ram,
      sram,
      videoRegion("vram", "Tiles, the name table and the sprite table", heap.span(statics.vram, 0x4000)),
      videoRegion(
        "palette",
        "CRAM: 32 colours, which the core keeps as a word each",
        heap.span(statics.cram, 64),
      ),
      videoRegion(
        "oam",
        "The sprite table, where it now is in VRAM",
        heap.span(statics.vram + spritesAt, 256),
      ),
      vdp,
      ...chipRegisters(core, "the Game Gear's ports 0 to 6, and ports $3E and $3F in bytes 14 and 15"),
    ],
    locate,
  };
}

export function romChips({ heap }: Core, rom: Uint8Array): RomChip[] {
  return [{ offset: 0, bytes: heap.span(statics.cart.rom, rom.length) }];
}
