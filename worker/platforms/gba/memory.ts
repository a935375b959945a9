import { type BusWindow, locateIn, type MemoryMap, type Region } from "../../base/memory/map.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { ramRegion, registerRegion, romRegion, usualWindows, videoRegion } from "../shared/regions.ts";
import { boardField } from "./board.ts";
import { type SaveChip, saveBytes, saveChip } from "./save.ts";

const AREA_SIZE = 0x01000000;
export const IO = 0x04000000;
export const WAVE_RAM = IO + 0x90;
const VRAM = 0x06000000;
const ROM = 0x08000000;
const SAVE = 0x0e000000;
const ROM_WINDOW_SIZE = 0x02000000;
const BIOS_SIZE = 0x4000;
const SRAM_SIZE = 0x8000;
const FLASH_BANK_SIZE = 0x10000;

/** Registers that the core keeps elsewhere or works out when they are read, so that the stored one is stale. */
export const COMPUTED: BusWindow[] = (
  [
    ...[0x100, 0x104, 0x108, 0x10c].map((timer) => [timer, 2, "a timer's counter"] as const),
    [0x128, 2, "SIOCNT"],
    [0x130, 2, "KEYINPUT"],
    [0x134, 2, "RCNT"],
  ] as const
).map(([offset, size, name]) => ({
  start: IO + offset,
  end: IO + offset + size - 1,
  hidden: `${name}, which only the game can read`,
}));

function saveWindow(core: Core, { kind }: SaveChip, region: Region): BusWindow {
  const area = { start: SAVE, end: SAVE + 2 * AREA_SIZE - 1 };
  if (kind === "eeprom") return { ...area, hidden: 'nothing (the save is an EEPROM; region "sram" has it)' };
  if (kind !== "flash") return { ...area, region };
  const bank = core.heap.u32(boardField(core, "currentBank"));
  return { ...area, region, offset: bank && bank - region.bytes.byteOffset, size: FLASH_BANK_SIZE };
}

export function memory(core: Core, rom: Region): MemoryMap {
  const { heap } = core;
  const inBoard = (field: "io" | "palette" | "oam") => heap.span(boardField(core, field), 0x400);
  // The core gives EWRAM's address with IWRAM's size.
  const ewram = heap.span(core.memory(MemoryId.SYSTEM_RAM).byteOffset, 0x40000);
  const iwram = heap.span(heap.u32(boardField(core, "iwram")), 0x8000);
  const mirrored = [
    ramRegion("ewram", "External work RAM", ewram, 0x02000000),
    ramRegion("iwram", "Internal work RAM", iwram, 0x03000000),
    videoRegion(
      "palette",
      "256 BGR555 colours for backgrounds, then 256 for sprites",
      inBoard("palette"),
      0x05000000,
    ),
    videoRegion("oam", "The sprite table", inBoard("oam"), 0x07000000),
  ];
  const vram = videoRegion("vram", "Tiles, maps and bitmaps", core.memory(MemoryId.VIDEO_RAM), VRAM);
  const io = registerRegion("io", "I/O registers; those that the bus hides are stale", inBoard("io"), IO);
  const biosBytes = heap.span(heap.u32(boardField(core, "bios")), BIOS_SIZE);
  const bios = romRegion("bios", "The core's stand-in for the BIOS", biosBytes, 0);
  const wave = registerRegion(
    "wave",
    "Wave RAM: two banks of 32 samples of 4 bits, which rotate as they play",
    heap.span(boardField(core, "wavedata32"), 32),
  );
  const chip = saveChip(core, rom.bytes);
  const sram = ramRegion(
    "sram",
    "The cartridge's SRAM, flash or EEPROM",
    saveBytes(core, chip.kind === "unknown" ? SRAM_SIZE : chip.sizes[0]),
    (offset) => SAVE + (offset % FLASH_BANK_SIZE),
  );

  const locateFixed = locateIn([
    ...usualWindows(mirrored, AREA_SIZE),
    { start: WAVE_RAM, end: WAVE_RAM + 0xf, hidden: 'a bank of wave RAM (region "wave" has both)' },
    ...COMPUTED,
    ...usualWindows([bios, io]),
    saveWindow(core, chip, sram),
  ]);

  const locate: MemoryMap["locate"] = (address) => {
    if (address >= VRAM && address < VRAM + AREA_SIZE) {
      // Each 128 KB holds the 96 KB of VRAM, and then a mirror of its last 32 KB, the sprites' tiles.
      const offset = address % 0x20000;
      return { region: vram, offset: offset < vram.bytes.length ? offset : offset - 0x8000 };
    }
    if (address < ROM || address >= SAVE) return locateFixed(address);
    if (chip.kind === "eeprom" && address >= SAVE - AREA_SIZE) return { hidden: "the EEPROM's serial port" };
    if (heap.u32(boardField(core, "rom")) === 0) return { hidden: "nothing (a multiboot ROM runs in EWRAM)" };
    return { region: rom, offset: address % ROM_WINDOW_SIZE };
  };

  return { regions: [...mirrored, sram, vram, io, wave, bios], locate };
}

export function romChips(core: Core, rom: Uint8Array): RomChip[] {
  const pointer = core.heap.u32(boardField(core, "rom"));
  // A multiboot ROM is copied to EWRAM, and there is no cartridge.
  return pointer === 0 ? [] : [{ offset: 0, bytes: core.heap.span(pointer, rom.length) }];
}
