import { locateIn, type MemoryMap, type Region } from "../../base/memory/map.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import { sizes, statics } from "../../cores/genesis-plus-gx/layout.json";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { ramRegion, registerRegion, videoRegion } from "../shared/regions.ts";
import { saveRam } from "./battery.ts";

export const ADDRESS_MASK = 0xffffff;
export const SRAM_SIZE = 0x10000;
const CARTRIDGE_END = 0x800000;

/** A screen of 320 pixels has 80 sprites, and ignores the lowest bit of their table's address. */
function spriteTable(registers: Uint8Array): [offset: number, size: number] {
  const isWide = (registers[12] ?? 0) & 1;
  return [((registers[5] ?? 0) & (isWide ? 0x7e : 0x7f)) << 9, (isWide ? 80 : 64) * 8];
}

function z80Ram({ heap }: Core, address: number): Region {
  return ramRegion("z80ram", "The sound CPU's RAM", heap.span(statics.zram, 0x2000), address);
}

export function z80Memory(core: Core): MemoryMap {
  const ram = z80Ram(core, 0);
  const locate = locateIn([
    { start: 0x0000, end: 0x3fff, region: ram },
    { start: 0x4000, end: 0x7fff, hidden: "the YM2612, the bank register and the VDP's ports" },
    { start: 0x8000, end: 0xffff, hidden: "a bank of the 68000's bus" },
  ]);
  return { regions: [ram], locate };
}

export function memory(core: Core, rom: Region): MemoryMap {
  const { heap } = core;
  const video = (name: string, description: string, pointer: number, size: number): Region => ({
    ...videoRegion(name, description, heap.span(pointer, size)),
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
  const sram = ramRegion(
    "sram",
    "Cartridge RAM, laid out as on the bus: most games use only its odd bytes",
    saveRam(core, SRAM_SIZE),
    heap.u32(statics.sram.start) & 0xff0000,
  );
  const z80 = z80Ram(core, 0xa00000);
  const vdp = registerRegion("vdp", "The VDP's registers, as last written", heap.span(statics.reg, 24));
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
    // Each 64 KB has a pointer and four handlers. Where it has a handler for reads, the pointer need not be what is read.
    const entry = (address >> 16) * sizes.cpu_memory_map;
    const pointer = heap.u32(statics.m68k.memory_map + entry);
    const offset = address & 0xffff;
    if (pointer === statics.sram.sram) return { region: sram, offset };
    if (heap.u32(statics.m68k.read8 + entry) !== 0 || pointer < statics.cart.rom) {
      return { hidden: "nothing, or the cartridge's own hardware" };
    }
    return { region: rom, offset: pointer - statics.cart.rom + offset };
  };

  return {
    regions: [
      ram,
      sram,
      z80,
      video("vram", "Tiles, planes and tables", statics.vram, 0x10000),
      video("palette", "CRAM: 64 words, which the core packs as BBBGGGRRR", statics.cram, 128),
      video("oam", "The sprite table, where it now is in VRAM", statics.vram + spritesAt, spritesSize),
      video("vsram", "Vertical scroll RAM", statics.vsram, 80),
      vdp,
      ...chipRegisters(core, "byte n is $A10001 + 2n"),
    ],
    locate,
  };
}

export function romChips({ heap }: Core, rom: Uint8Array): RomChip[] {
  return [
    { offset: 0, bytes: heap.span(statics.cart.rom, rom.length + (rom.length % 2)), wordSwapped: true },
  ];
}

/** The registers of the chips that all Genesis Plus GX's consoles have. */

export function chipRegisters({ heap }: Core, ioLayout: string): Region[] {
  return [
    registerRegion(
      "psg",
      "The PSG: period (or noise mode) and volume of each channel, 4 bytes each, low byte first. The core keeps a volume as an amplitude, 0 when silent",
      heap.span(statics.psg.regs, 8 * 4),
    ),
    registerRegion(
      "io",
      `The I/O chip's registers, as last written: ${ioLayout}`,
      heap.span(statics.io_reg, 16),
    ),
  ];
}
