import { MemoryId } from "../../libretro/api.ts";
import type { Core } from "../../libretro/core.ts";
import { type BusWindow, locateIn, type MemoryMap, type Region } from "../../memory/map.ts";
import { eepromSize } from "./formats.ts";

/** Handy's `lynx`: a pointer to its `CSystem`. */
const SYSTEM = 1118496;
/** Where `CSystem` keeps its pointers to these objects. */
const Part = { MEMORY_MAP: 262160, MIKEY: 262172, SUZY: 262176, EEPROM: 262180 } as const;
/** Offsets in `CMemMap` of the flags that MAPCTL sets. */
const Mapped = { MIKEY: 4, SUZY: 8, ROM: 12, VECTORS: 16 } as const;
/** Offsets in `CMikie`. */
const Mikey = { DISPLAY_ADDRESS: 196, PALETTE: 212, TIMERS: 16688, SOUND: 17040 } as const;
const SUZY_REGISTERS = 8;
const EEPROM_DATA = 4132;

function partOf({ heap }: Core, part: number): number {
  return heap.u32(heap.u32(SYSTEM) + part);
}

/** A live view, empty where the cartridge has no EEPROM. */
export function eeprom(core: Core, rom: Uint8Array): Uint8Array {
  return core.heap.span(partOf(core, Part.EEPROM) + EEPROM_DATA, eepromSize(rom));
}

export function memory(core: Core, rom: Region): MemoryMap {
  const { heap } = core;
  const inMikey = (
    name: string,
    kind: Region["kind"],
    offset: number,
    size: number,
    description: string,
  ) => ({
    name,
    description,
    kind,
    bytes: heap.span(partOf(core, Part.MIKEY) + offset, size),
  });
  const ram: Region = {
    name: "ram",
    description: "All RAM, with the screen and what lies under the chips",
    kind: "ram",
    bytes: core.memory(MemoryId.SYSTEM_RAM),
    address: 0,
  };
  const suzy: Region = {
    name: "suzy",
    description: "The sprite engine's words, from TMPADR to VSIZACUM",
    kind: "registers",
    bytes: heap.span(partOf(core, Part.SUZY) + SUZY_REGISTERS, 0x28),
    address: 0xfc00,
  };
  const whileMapped = (flag: number, ...windows: BusWindow[]) =>
    heap.u32(partOf(core, Part.MEMORY_MAP) + flag) ? windows : [];

  return {
    regions: [
      ram,
      suzy,
      { name: "eeprom", description: "The cartridge's EEPROM", kind: "ram", bytes: eeprom(core, rom.bytes) },
      inMikey("palette", "video", Mikey.PALETTE, 64, "16 colours, each a 32-bit $0BRG"),
      inMikey("display", "video", Mikey.DISPLAY_ADDRESS, 2, "DISPADR: where the screen is in RAM"),
      inMikey(
        "timers",
        "registers",
        Mikey.TIMERS,
        8 * 44,
        "8 timers of 44 bytes, which start with 32-bit backup, reload flag, count flag, clock and count",
      ),
      inMikey(
        "sound",
        "registers",
        Mikey.SOUND,
        4 * 56,
        "4 channels of 56 bytes, which start as a timer does; the volume is at 44",
      ),
    ],
    locate: locateIn([
      ...whileMapped(
        Mapped.SUZY,
        { start: 0xfc00, end: 0xfc27, region: suzy },
        { start: 0xfc28, end: 0xfcff, hidden: "one of Suzy's registers" },
      ),
      ...whileMapped(Mapped.MIKEY, { start: 0xfd00, end: 0xfdff, hidden: "one of Mikey's registers" }),
      ...whileMapped(Mapped.ROM, { start: 0xfe00, end: 0xfff7, hidden: "a stand-in for the boot ROM" }),
      ...whileMapped(Mapped.VECTORS, { start: 0xfffa, end: 0xffff, hidden: "the boot ROM's vectors" }),
      { start: 0xfff9, end: 0xfff9, hidden: "MAPCTL" },
      { start: 0x0000, end: 0xffff, region: ram },
    ]),
  };
}
