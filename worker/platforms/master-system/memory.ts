import { locatePointer, type MemoryMap, OPEN_BUS, type Region } from "../../base/memory/map.ts";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { saveRam } from "../genesis/battery.ts";
import { chipRegisters } from "../genesis/chips.ts";

export const SRAM_SIZE = 0x8000;
const PAGE_SIZE = 0x400;

export function memory(core: Core, rom: Region): MemoryMap {
  const { heap } = core;
  const video = (name: string, description: string, pointer: number, size: number): Region => ({
    name,
    description,
    kind: "video",
    bytes: heap.span(pointer, size),
  });
  const ram: Region = {
    name: "ram",
    description: "Work RAM",
    kind: "ram",
    bytes: core.memory(MemoryId.SYSTEM_RAM),
    address: 0xc000,
  };
  const sram: Region = {
    name: "sram",
    description: "Cartridge RAM, in banks of 16 KB",
    kind: "ram",
    bytes: saveRam(core, SRAM_SIZE),
    address: (offset) => 0x8000 + (offset % 0x4000),
  };
  const vdp: Region = {
    name: "vdp",
    description: "The VDP's registers, as last written",
    kind: "registers",
    bytes: heap.span(statics.reg, 11),
  };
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
      video("vram", "Tiles, the name table and the sprite table", statics.vram, 0x4000),
      video("palette", "CRAM: 32 colours, which the core keeps as a word each", statics.cram, 64),
      video("oam", "The sprite table, where it now is in VRAM", statics.vram + spritesAt, 256),
      vdp,
      ...chipRegisters(core, "the Game Gear's ports 0 to 6, and ports $3E and $3F in bytes 14 and 15"),
    ],
    locate,
  };
}
