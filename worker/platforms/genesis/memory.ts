import { locateIn, type MemoryMap, type Region } from "../../base/memory/map.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { saveRam } from "./battery.ts";
import { chipRegisters } from "./chips.ts";
import { HeapAddress } from "./heap.ts";

export const SRAM_SIZE = 0x10000;
const CARTRIDGE_END = 0x800000;
/** An entry of the core's map. Where it has a handler for reads, its pointer need not be what is read. */
const Entry = { POINTER: 0, READ_HANDLER: 4, SIZE: 20 } as const;

/** A screen of 320 pixels has 80 sprites, and ignores the lowest bit of their table's address. */
function spriteTable(registers: Uint8Array): [offset: number, size: number] {
  const isWide = (registers[12] ?? 0) & 1;
  return [((registers[5] ?? 0) & (isWide ? 0x7e : 0x7f)) << 9, (isWide ? 80 : 64) * 8];
}

export function memory(core: Core, rom: Region): MemoryMap {
  const { heap } = core;
  const video = (name: string, description: string, pointer: number, size: number): Region => ({
    name,
    description,
    kind: "video",
    bytes: heap.span(pointer, size),
    wordSwapped: true,
  });
  const ram: Region = {
    name: "ram",
    description: "Work RAM",
    kind: "ram",
    bytes: core.memory(MemoryId.SYSTEM_RAM),
    wordSwapped: true,
    address: 0xff0000,
  };
  const sram: Region = {
    name: "sram",
    description: "Cartridge RAM, laid out as on the bus: most games use only its odd bytes",
    kind: "ram",
    bytes: saveRam(core, SRAM_SIZE),
    address: heap.u32(HeapAddress.SRAM_BUS_ADDRESS) & 0xff0000,
  };
  const z80: Region = {
    name: "z80ram",
    description: "The sound CPU's RAM",
    kind: "ram",
    bytes: heap.span(HeapAddress.Z80_RAM, 0x2000),
    address: 0xa00000,
  };
  const vdp: Region = {
    name: "vdp",
    description: "The VDP's registers, as last written",
    kind: "registers",
    bytes: heap.span(HeapAddress.VDP_REGISTERS, 24),
  };
  const [spritesAt, spritesSize] = spriteTable(vdp.bytes);
  const inConsole = locateIn([
    { start: 0xe00000, end: 0xffffff, region: ram },
    { start: 0xa00000, end: 0xa03fff, region: z80 },
    { start: 0xa04000, end: 0xa0ffff, hidden: "the YM2612 and the Z80's other ports" },
    { start: 0xa10000, end: 0xa1ffff, hidden: "the controllers' ports and the control registers" },
    { start: 0xc00000, end: 0xdfffff, hidden: "the VDP's ports" },
  ]);

  const locate: MemoryMap["locate"] = (address) => {
    if (address >= CARTRIDGE_END) return inConsole(address);
    const entry = HeapAddress.M68K_MAP + (address >> 16) * Entry.SIZE;
    const pointer = heap.u32(entry + Entry.POINTER);
    const offset = address & 0xffff;
    if (pointer === HeapAddress.SRAM) return { region: sram, offset };
    if (heap.u32(entry + Entry.READ_HANDLER) !== 0 || pointer < HeapAddress.ROM) {
      return { hidden: "nothing, or the cartridge's own hardware" };
    }
    return { region: rom, offset: pointer - HeapAddress.ROM + offset };
  };

  return {
    regions: [
      ram,
      sram,
      z80,
      video("vram", "Tiles, planes and tables", HeapAddress.VRAM, 0x10000),
      video("palette", "CRAM: 64 words, which the core packs as BBBGGGRRR", HeapAddress.CRAM, 128),
      video("oam", "The sprite table, where it now is in VRAM", HeapAddress.VRAM + spritesAt, spritesSize),
      video("vsram", "Vertical scroll RAM", HeapAddress.VSRAM, 80),
      vdp,
      ...chipRegisters(core, "byte n is $A10001 + 2n"),
    ],
    locate,
  };
}
