import { type Location, locateIn, type MemoryMap, OPEN_BUS, type Region } from "../../base/memory/map.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import type { Heap } from "../../cores/libretro/heap.ts";
import { statics } from "../../cores/vice-x64/layout.json";
import { ramRegion, registerRegion, romRegion, usualWindows, videoRegion } from "../shared/regions.ts";
import { locateInCartridge } from "./cartridge.ts";

/**
 * The bits of `mem_config` are the lines that decide the banking. The first three come from the processor port. The
 * others are set while a cartridge pulls them low.
 */
const Line = { LORAM: 1, HIRAM: 2, CHAREN: 4, EXROM: 8, GAME: 16 } as const;

const { vicii } = statics;
const VIC_START = 0xd000;
const RASTER = 0xd012;

/** Each points to a CIA's struct, which starts with its registers. */
const CIA_POINTERS = [statics.machine_context.cia1, statics.machine_context.cia2];

/** In Ultimax mode a cartridge replaces most of RAM, and the processor port does not affect the banking. */
export function isUltimax(heap: Heap): boolean {
  return (heap.u8(statics.mem_config) & (Line.GAME | Line.EXROM)) === Line.GAME;
}

export function memory(core: Core, rom: Region): MemoryMap {
  const { heap } = core;
  const ram = ramRegion(
    "ram",
    "All 64 KB of RAM, with what lies under the ROMs and I/O",
    core.memory(MemoryId.SYSTEM_RAM),
    0,
  );
  const port = registerRegion(
    "port",
    "The processor port's direction and data, as they read",
    heap.span(statics.pport.dir_read, 2),
    0,
  );
  const colour = videoRegion(
    "colour",
    "Colour RAM, four bits a character",
    heap.span(statics.mem_color_ram, 0x400),
    0xd800,
  );
  const vic = registerRegion(
    "vic",
    "The VIC-II's registers, as last written",
    heap.span(vicii.regs, 0x2f),
    VIC_START,
  );
  const sid = registerRegion(
    "sid",
    "The SID's registers, as last written",
    heap.span(statics.siddata, 0x19),
    0xd400,
  );
  const basic = romRegion("basic", "The BASIC ROM", heap.span(statics.c64memrom_basic64_rom, 0x2000), 0xa000);
  const characters = romRegion(
    "characters",
    "The character ROM",
    heap.span(statics.mem_chargen_rom, 0x1000),
    0xd000,
  );
  const kernal = romRegion(
    "kernal",
    "The KERNAL ROM",
    heap.span(statics.c64memrom_kernal64_rom, 0x2000),
    0xe000,
  );
  // The VIC-II sets these registers itself, and the core keeps them apart from those that the game writes.
  const status = [
    registerRegion("penx", "The light pen's X", heap.span(vicii.light_pen.x, 1), 0xd013),
    registerRegion("peny", "The light pen's Y", heap.span(vicii.light_pen.y, 1), 0xd014),
    registerRegion("vicirq", "The VIC-II's interrupt flags", heap.span(vicii.irq_status, 1), 0xd019),
    registerRegion(
      "collisions",
      "The sprites that have hit another, then those that have hit the background",
      heap.span(vicii.sprite_sprite_collisions, 2),
      0xd01e,
    ),
  ];
  const cias = CIA_POINTERS.map((pointer, index) =>
    registerRegion(
      `cia${index + 1}`,
      `CIA ${index + 1}'s ports, directions and control registers, as last written`,
      heap.span(heap.u32(pointer), 0x10),
    ),
  );

  const inVic = locateIn([
    { start: RASTER, end: RASTER, hidden: "the raster line, which the debugger gives as a register" },
    ...usualWindows([...status, vic]),
  ]);
  const inCartridge = locateInCartridge(heap, rom);
  const pastSid = locateIn([
    { start: 0xd800, end: 0xdbff, region: colour },
    {
      start: 0xdc00,
      end: 0xddff,
      hidden: `a CIA's registers (regions "cia1" and "cia2" have what was written)`,
    },
    { start: 0xde00, end: 0xdfff, hidden: "nothing, or a cartridge's registers" },
  ]);

  const inIo = (address: number): Location => {
    if (address >= 0xd800) return pastSid(address);
    if (address >= 0xd400) {
      const offset = address % 0x20;
      return offset < sid.bytes.length
        ? { region: sid, offset }
        : { hidden: "a SID register that only the game can read" };
    }
    return inVic(VIC_START + (address % 0x40));
  };

  const locate: MemoryMap["locate"] = (address) => {
    const has = (lines: number) => (heap.u8(statics.mem_config) & lines) === lines;
    const into = (region: Region): Location => ({ region, offset: address % region.bytes.length });
    const block = address >> 12;
    const isRoml = block === 0x8 || block === 0x9;
    if (address < port.bytes.length) return into(port);
    if (isUltimax(heap)) {
      if (isRoml || block >= 0xe) return inCartridge(address);
      if (block === 0xd) return inIo(address);
      return block === 0 ? into(ram) : OPEN_BUS;
    }
    if (isRoml && has(Line.EXROM | Line.LORAM | Line.HIRAM)) return inCartridge(address);
    if (block === 0xa || block === 0xb) {
      if (has(Line.GAME | Line.HIRAM)) return inCartridge(address);
      if (has(Line.LORAM | Line.HIRAM)) return into(basic);
    }
    if (block === 0xd && (has(Line.LORAM) || has(Line.HIRAM))) {
      if (has(Line.CHAREN)) return inIo(address);
      if (has(Line.HIRAM) || !has(Line.GAME)) return into(characters);
    }
    return into(block >= 0xe && has(Line.HIRAM) ? kernal : ram);
  };

  return { regions: [ram, colour, port, vic, sid, basic, characters, kernal, ...status, ...cias], locate };
}
