import { fceumm } from "../../cores/fceumm.ts";
import { Device, deviceSubclass, Joypad, MemoryId } from "../../libretro/api.ts";
import type { Core } from "../../libretro/core.ts";
import { locateIn, locatePointer, type MemoryMap, type Region } from "../../memory/map.ts";
import { DIRECTIONS } from "../controls.ts";
import type { Platform } from "../platform.ts";
import { cleanInes, detectInes, inesLayout } from "./ines.ts";
import { sheet } from "./sheet.ts";

/** FCEUmm's `Page`: for each 2 KB of the bus, what to add to an address to find it in the heap. */
const PAGE_TABLE = 2183088;
/** FCEUmm's `PRGptr[0]`: where its copy of the PRG ROM is. */
const PRG_POINTER = 2183344;
/** The core lists the PPU's memory above the CPU's. */
const PPU_BUS = 0x80000000;
const CARTRIDGE_RAM = 0x6000;
const CARTRIDGE_RAM_SIZE = 0x2000;
/** NROM, MMC1, UxROM, CNROM and MMC3. Other mappers' states have not been checked. */
const MAPPERS_WITH_EXACT_STATES = [0, 1, 2, 3, 4];

const pad = {
  buttons: { a: Joypad.A, b: Joypad.B, select: Joypad.SELECT, start: Joypad.START, ...DIRECTIONS },
  // Not the plain joypad, for which the core picks a Zapper or a paddle by the ROM's checksum.
  device: deviceSubclass(Device.JOYPAD, 1),
};

/** The core maps only the first bank of RAM that has no battery. */
function cartridgeRam(core: Core): Uint8Array {
  const battery = core.memory(MemoryId.SAVE_RAM);
  const first = core.descriptorAt(CARTRIDGE_RAM);
  if (battery.length > 0 || !first) return battery;
  const pieces = core.environment.reported.descriptors.filter(
    ({ start, pointer }) => start - first.start === pointer - first.pointer && start >= first.start,
  );
  const size = pieces.reduce((sum, { length }) => sum + length, 0);
  return core.heap.span(first.pointer, Math.min(size, CARTRIDGE_RAM_SIZE));
}

function memory(core: Core, rom: Region): MemoryMap {
  const video = (name: string, description: string, start: number): Region => ({
    name,
    description,
    kind: "video",
    bytes: core.mapped(PPU_BUS + start),
  });
  const ram: Region = {
    name: "ram",
    description: "Work RAM",
    kind: "ram",
    bytes: core.memory(MemoryId.SYSTEM_RAM),
    address: 0,
  };
  const sram: Region = {
    name: "sram",
    description: "Cartridge RAM",
    kind: "ram",
    bytes: cartridgeRam(core),
    address: (offset) => CARTRIDGE_RAM + (offset % CARTRIDGE_RAM_SIZE),
  };
  const ppu: Region = {
    name: "ppu",
    description: "PPUCTRL, PPUMASK, PPUSTATUS and OAMADDR as they stand",
    kind: "registers",
    bytes: core.mapped(0x2000),
    address: 0x2000,
  };
  const inConsole = locateIn([
    { start: 0x0000, end: 0x1fff, region: ram },
    { start: 0x4000, end: 0x401f, hidden: "the APU's and controllers' registers" },
  ]);

  const locate: MemoryMap["locate"] = (address) => {
    if (address >= 0x2000 && address < 0x4000) {
      const offset = address % 8;
      return offset < ppu.bytes.length ? { region: ppu, offset } : { hidden: "a data port of the PPU" };
    }
    if (address < 0x4020) return inConsole(address);
    const pointer = (core.heap.u32(PAGE_TABLE + (address >> 11) * 4) + address) >>> 0;
    const { prgStart, prgSize } = inesLayout(rom.bytes);
    const prgOffset = pointer - core.heap.u32(PRG_POINTER);
    if (prgOffset >= 0 && prgOffset < prgSize) return { region: rom, offset: prgStart + prgOffset };
    return locatePointer([sram], pointer) ?? { hidden: "nothing, or the mapper's own registers or RAM" };
  };

  return {
    regions: [
      ram,
      sram,
      ppu,
      video("nametables", "The console's two nametables, with their attributes", 0x2000),
      video("palette", "Palette RAM", 0x3000),
      video("oam", "The sprite table", 0x4000),
    ],
    locate,
  };
}

export const nes: Platform = {
  id: "nes",
  name: "NES",
  core: fceumm,
  coreOptions: {
    // The whole picture, so that its coordinates are the PPU's.
    fceumm_overscan_v_top: "0",
    fceumm_overscan_v_bottom: "0",
    fceumm_up_down_allowed: "enabled",
  },
  extensions: ["nes"],
  detect: detectInes,
  clean: cleanInes,
  ports: [
    { name: "Controller 1", ...pad },
    { name: "Controller 2", ...pad },
  ],
  cpu: { name: "2A03", endian: "little", addressBits: 16 },
  memory,
  hasExactStates: (rom) => MAPPERS_WITH_EXACT_STATES.includes(inesLayout(rom).mapper),
  screen: { width: 256, height: 240, aspect: (256 * 8) / 7 / 240 },
  limitations: [
    "The APU's and mappers' registers, the PPU's data ports and CHR RAM are hidden.",
    "Famicom Disk System images need a BIOS and do not load.",
  ],
  sheet,
};
