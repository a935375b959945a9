import { locateIn, locatePointer, type MemoryMap, type Region } from "../../base/memory/map.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import { statics } from "../../cores/fceumm/layout.json";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { ramRegion, registerRegion, usualWindows, videoRegion } from "../shared/regions.ts";
import { chrRegions } from "./chr.ts";
import { inesLayout } from "./ines.ts";

/** The core lists the PPU's memory above the CPU's. */
const PPU_BUS = 0x80000000;
const CARTRIDGE_RAM = 0x6000;
const CARTRIDGE_RAM_SIZE = 0x2000;

/** FCEUmm's variables for the registers that the game cannot read: description, heap address, size and bus address. */
const LATCHES: Record<string, [description: string, pointer: number, size: number, address?: number]> = {
  apu: ["The pulse, triangle and noise channels' registers, as last written", statics.PSG, 16, 0x4000],
  dmcrate: ["The DMC's flags and rate, as last written", statics.DMCFormat, 1, 0x4010],
  dmclevel: ["The DMC's output level", statics.RawDALatch, 1, 0x4011],
  dmcsample: ["The DMC's sample address and length, as last written", statics.DMCAddressLatch, 2, 0x4012],
  apuchannels: ["The channels that $4015 has enabled", statics.EnabledChannels, 1],
  apuframe: ["Bits 7 and 6 of $4017, as bits 1 and 0", statics.IRQFrameMode, 1],
  ppuaddress: ["The PPU's current address (v), which moves as it draws", statics.RefreshAddr, 2],
  ppuscroll: ["The PPU's temporary address (t): coarse X and Y, nametable and fine Y", statics.TempAddr, 2],
  ppufinex: ["The PPU's fine X scroll (x)", statics.XOffset, 1],
  pputoggle: ["1 when the next write to $2005 or $2006 is the second (w)", statics.vtoggle, 1],
  ppubuffer: ["What the next read of $2007 gives, outside the palette", statics.VRAMBuffer, 1],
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

export function memory(core: Core, rom: Region): MemoryMap {
  const ram = ramRegion("ram", "Work RAM", core.memory(MemoryId.SYSTEM_RAM), 0);
  const sram = ramRegion(
    "sram",
    "Cartridge RAM",
    cartridgeRam(core),
    (offset) => CARTRIDGE_RAM + (offset % CARTRIDGE_RAM_SIZE),
  );
  const ppu = registerRegion(
    "ppu",
    "PPUCTRL, PPUMASK, PPUSTATUS and OAMADDR as they stand",
    core.mapped(0x2000),
    0x2000,
  );
  const latches = Object.entries(LATCHES).map(([name, [description, pointer, size, address]]) =>
    registerRegion(name, description, core.heap.span(pointer, size), address),
  );
  const inConsole = locateIn([
    { start: 0x0000, end: 0x1fff, region: ram },
    ...usualWindows(latches),
    { start: 0x4014, end: 0x401f, hidden: "OAM DMA, the APU's status or a controller's register" },
  ]);

  let layout: ReturnType<typeof inesLayout> | undefined;
  const locate: MemoryMap["locate"] = (address) => {
    if (address >= 0x2000 && address < 0x4000) {
      const offset = address % 8;
      return offset < ppu.bytes.length ? { region: ppu, offset } : { hidden: "a data port of the PPU" };
    }
    if (address < 0x4020) return inConsole(address);
    // For each 2 KB of the bus, `Page` has what to add to an address to find it in the heap.
    const pointer = (core.heap.u32(statics.Page + (address >> 11) * 4) + address) >>> 0;
    layout ??= inesLayout(rom.bytes);
    const { prgStart, prgSize } = layout;
    const prgOffset = pointer - core.heap.u32(statics.PRGptr);
    if (prgOffset >= 0 && prgOffset < prgSize) return { region: rom, offset: prgStart + prgOffset };
    return locatePointer([sram], pointer) ?? { hidden: "nothing, or the mapper's own registers or RAM" };
  };

  return {
    regions: [
      ram,
      sram,
      ppu,
      videoRegion(
        "nametables",
        "The console's two nametables, with their attributes",
        core.mapped(PPU_BUS + 0x2000),
      ),
      videoRegion("palette", "Palette RAM", core.mapped(PPU_BUS + 0x3000)),
      videoRegion("oam", "The sprite table", core.mapped(PPU_BUS + 0x4000)),
      ...chrRegions(core.heap),
      ...latches,
    ],
    locate,
  };
}

export function romChips({ heap }: Core, rom: Uint8Array): RomChip[] {
  const { prgStart, prgSize, chrStart, chrSize } = inesLayout(rom);
  return [
    { offset: prgStart, bytes: heap.span(heap.u32(statics.PRGptr), prgSize) },
    { offset: chrStart, bytes: heap.span(heap.u32(statics.CHRptr), chrSize) },
  ];
}
