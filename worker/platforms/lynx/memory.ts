import { type BusWindow, locateIn, type MemoryMap, type Region } from "../../base/memory/map.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { eepromSize } from "./formats.ts";

/** Handy's `lynx`: a pointer to its `CSystem`. */
export const SYSTEM = 1118496;
/** Where `CSystem` keeps its pointers to these objects. */
export const Part = { MEMORY_MAP: 262160, RAM: 262164, MIKEY: 262172, SUZY: 262176, EEPROM: 262180 } as const;
/** Offsets in `CMemMap` of the flags that MAPCTL sets. */
const Mapped = { MIKEY: 4, SUZY: 8, ROM: 12, VECTORS: 16 } as const;
/** Offsets in `CMikie`. */
const Mikey = { DISPLAY_ADDRESS: 196, PALETTE: 212, TIMERS: 16688, SOUND: 17040, MIXER: 17264 } as const;
/** Offsets in `CSusie`. */
const Suzy = { REGISTERS: 8, SPRITE: 50, MATHS: 60, PENS: 200 } as const;
const [TIMER_SIZE, CHANNEL_SIZE, CHANNEL_VOLUME] = [44, 56, 44];
const EEPROM_DATA = 4132;

export function partOf({ heap }: Core, part: number): number {
  return heap.u32(heap.u32(SYSTEM) + part);
}

function shown(start: number, size: number, region: Region, offset: number): BusWindow {
  return { start, end: start + size - 1, region, offset };
}

/** A live view, empty where the cartridge has no EEPROM. */
export function eeprom(core: Core, rom: Uint8Array): Uint8Array {
  return core.heap.span(partOf(core, Part.EEPROM) + EEPROM_DATA, eepromSize(rom));
}

export function memory(core: Core, rom: Region): MemoryMap {
  const { heap } = core;
  const regionIn =
    (part: number) =>
    (name: string, kind: Region["kind"], offset: number, size: number, description: string): Region => ({
      name,
      description,
      kind,
      bytes: heap.span(partOf(core, part) + offset, size),
    });
  const [inMikey, inSuzy] = [regionIn(Part.MIKEY), regionIn(Part.SUZY)];
  const ram: Region = {
    name: "ram",
    description: "All RAM, with the screen and what lies under the chips",
    kind: "ram",
    bytes: core.memory(MemoryId.SYSTEM_RAM),
    address: 0,
  };
  const suzy = {
    ...inSuzy(
      "suzy",
      "registers",
      Suzy.REGISTERS,
      0x28,
      "The sprite engine's words, from TMPADR to VSIZACUM",
    ),
    address: 0xfc00,
  };
  const sprite = {
    ...inSuzy("sprite", "registers", Suzy.SPRITE, 8, "HSIZOFF, VSIZOFF, SCBADR and PROCADR"),
    address: 0xfc28,
  };
  const maths = inSuzy("maths", "registers", Suzy.MATHS, 14, "MATHD to A, H to E, M to J, P and N");
  const timers = inMikey(
    "timers",
    "registers",
    Mikey.TIMERS,
    8 * TIMER_SIZE,
    "8 timers of 44 bytes, which start with 32-bit backup, reload flag, count flag, clock and count",
  );
  const sound = inMikey(
    "sound",
    "registers",
    Mikey.SOUND,
    4 * CHANNEL_SIZE,
    "4 channels of 56 bytes, which start as a timer does; the volume is at 44",
  );
  const mixer = inMikey(
    "mixer",
    "registers",
    Mikey.MIXER,
    8,
    "Each channel's output, then each one's attenuation",
  );
  const whileMapped = (flag: number, ...windows: BusWindow[]) =>
    heap.u32(partOf(core, Part.MEMORY_MAP) + flag) ? windows : [];

  return {
    regions: [
      ram,
      suzy,
      { name: "eeprom", description: "The cartridge's EEPROM", kind: "ram", bytes: eeprom(core, rom.bytes) },
      inMikey("palette", "video", Mikey.PALETTE, 64, "16 colours, each a 32-bit $0BRG"),
      inMikey("display", "video", Mikey.DISPLAY_ADDRESS, 2, "DISPADR: where the screen is in RAM"),
      timers,
      sound,
      mixer,
      sprite,
      maths,
      inSuzy("pens", "video", Suzy.PENS, 16, "The colour of each pen of the last sprite"),
    ],
    locate: locateIn([
      ...whileMapped(
        Mapped.SUZY,
        shown(0xfc00, 0x28, suzy, 0),
        shown(0xfc28, 8, sprite, 0),
        shown(0xfc52, 4, maths, 0),
        shown(0xfc56, 2, maths, 12),
        shown(0xfc60, 4, maths, 4),
        shown(0xfc6c, 4, maths, 8),
        { start: 0xfc30, end: 0xfcff, hidden: "one of Suzy's registers" },
      ),
      ...whileMapped(
        Mapped.MIKEY,
        ...Array.from({ length: 8 }, (_, timer) => shown(0xfd00 + 4 * timer, 1, timers, timer * TIMER_SIZE)),
        ...[0, 1, 2, 3].flatMap((channel) => [
          shown(0xfd20 + 8 * channel, 1, sound, channel * CHANNEL_SIZE + CHANNEL_VOLUME),
          shown(0xfd22 + 8 * channel, 1, mixer, channel),
          shown(0xfd24 + 8 * channel, 1, sound, channel * CHANNEL_SIZE),
        ]),
        shown(0xfd40, 4, mixer, 4),
        { start: 0xfd00, end: 0xfdff, hidden: "one of Mikey's registers" },
      ),
      ...whileMapped(Mapped.ROM, { start: 0xfe00, end: 0xfff7, hidden: "a stand-in for the boot ROM" }),
      ...whileMapped(Mapped.VECTORS, { start: 0xfffa, end: 0xffff, hidden: "the boot ROM's vectors" }),
      { start: 0xfff9, end: 0xfff9, hidden: "MAPCTL" },
      { start: 0x0000, end: 0xffff, region: ram },
    ]),
  };
}
