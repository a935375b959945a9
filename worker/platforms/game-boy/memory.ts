import {
  type BusWindow,
  locateIn,
  locatePointer,
  type MemoryMap,
  type Region,
} from "../../base/memory/map.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import { fields, statics } from "../../cores/gambatte/layout.json";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { ramRegion, registerRegion, usualWindows, videoRegion } from "../shared/regions.ts";
import { BANK_SIZE } from "./header.ts";

const OAM = 0xfe00;
export const WAVE_RAM = 0xff30;
const CGB_WRAM_SIZE = 0x8000;

/** Registers that the core works out only when the game reads them, so that the stored byte is stale. */
export const COMPUTED: BusWindow[] = (
  [
    [0xff01, 0xff02, "the serial port"],
    [0xff04, 0xff05, "DIV or TIMA"],
    [0xff0f, 0xff0f, "IF"],
    [0xff26, 0xff26, "NR52"],
    [0xff41, 0xff41, "STAT"],
    [0xff44, 0xff44, "LY"],
    [0xff69, 0xff69, "BCPD"],
    [0xff6b, 0xff6b, "OCPD"],
  ] as const
).map(([start, end, name]) => ({ start, end, hidden: `${name}, which only the game can read` }));

/** Gambatte's `CPU` object. It starts with its `Memory`, and the fields of `MemPtrs` are offsets from here too. */
export const cpuOf = ({ heap }: Core) => heap.u32(statics.gb);
/** Its `LCD` object, which starts with the colours as it draws them: eight background palettes, then eight for sprites. */
export const lcdOf = (core: Core) => cpuOf(core) + fields.Memory.lcd;

export function memory(core: Core, rom: Region): MemoryMap {
  const { heap } = core;
  const base = cpuOf(core);
  const field = (offset: number) => heap.u32(base + offset);
  const wram = core.memory(MemoryId.SYSTEM_RAM);
  const isColour = wram.length === CGB_WRAM_SIZE;
  // OAM, the registers and HRAM are one array, laid out as on the bus.
  const ioamhram = (address: number, size: number) =>
    heap.span(base + fields.Memory.ioamhram + address - OAM, size);

  const ram = ramRegion("ram", "Work RAM, in banks of 4 KB", wram, (offset) =>
    offset < 0x1000 ? 0xc000 + offset : 0xd000 + (offset % 0x1000),
  );
  const sram = ramRegion(
    "sram",
    "Cartridge RAM, in banks of 8 KB",
    // The core lists it only where it has a battery, but it always ends where work RAM starts.
    heap.bytes.subarray(field(fields.MemPtrs.rambankdata), wram.byteOffset),
    (offset) => 0xa000 + (offset % 0x2000),
  );
  const vram = videoRegion(
    "vram",
    "Tiles and maps, in banks of 8 KB",
    heap.span(core.mapped(0x8000).byteOffset, isColour ? 0x4000 : 0x2000),
    (offset) => 0x8000 + (offset % 0x2000),
  );
  const palette = videoRegion(
    "palette",
    "Eight background palettes, then eight for sprites, of four BGR555 colours",
    heap.span(base + fields.Memory.lcd + fields.LCD.bgpData, isColour ? 128 : 0),
  );
  const wave = registerRegion(
    "wave",
    "Wave RAM: 32 samples of 4 bits for sound channel 3",
    heap.span(base + fields.Memory.waveRam, 16),
    WAVE_RAM,
  );
  const oam = videoRegion("oam", "The sprite table", ioamhram(OAM, 0xa0), OAM);
  const io = registerRegion(
    "io",
    "I/O registers; those that the bus hides are stale",
    ioamhram(0xff00, 0x80),
    0xff00,
  );
  const hram = ramRegion("hram", "High RAM", ioamhram(0xff80, 0x7f), 0xff80);
  const ie = registerRegion("ie", "The interrupt enable register", ioamhram(0xffff, 1), 0xffff);

  const locateFixed = locateIn([
    { start: 0xc000, end: 0xcfff, region: ram },
    { start: 0xe000, end: 0xefff, region: ram },
    ...COMPUTED,
    ...usualWindows([wave, oam, io, hram, ie]),
  ]);

  const locate: MemoryMap["locate"] = (address) => {
    const pointerVia = (bank: number, offset = address) => (field(bank) + offset) >>> 0;
    if (address < 0x8000) {
      const pointer = pointerVia(address < 0x4000 ? fields.MemPtrs.romdata0 : fields.MemPtrs.romdata1);
      return { region: rom, offset: pointer - core.mapped(0).byteOffset };
    }
    if (address < 0xa000)
      return { region: vram, offset: pointerVia(fields.MemPtrs.vrambankptr) - vram.bytes.byteOffset };
    if (address < 0xc000) {
      const hidden =
        sram.bytes.length > 0
          ? 'a clock register, or cartridge RAM that the game has switched off (region "sram" has it)'
          : "nothing (this cartridge has no RAM)";
      return locatePointer([sram], pointerVia(fields.MemPtrs.rsrambankptr)) ?? { hidden };
    }
    if ((address & ~0xf) === WAVE_RAM && heap.bytes[base + fields.Memory.psg + (fields.PSG.isOn[2] ?? 0)])
      return { hidden: 'wave RAM, which is playing (region "wave" has it)' };
    if (address >= OAM || (address & 0x1000) === 0) return locateFixed(address);
    return { region: ram, offset: pointerVia(fields.MemPtrs.wramdata1, address % 0x1000) - wram.byteOffset };
  };

  return { regions: [ram, hram, sram, vram, oam, palette, io, ie, wave], locate };
}

export function romChips(core: Core, rom: Uint8Array): RomChip[] {
  // Gambatte loads whole banks only.
  const size = rom.length - (rom.length % BANK_SIZE);
  return [{ offset: 0, bytes: core.heap.span(core.mapped(0).byteOffset, size) }];
}
