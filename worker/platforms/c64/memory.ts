import { MemoryId } from "../../libretro/api.ts";
import type { Core } from "../../libretro/core.ts";
import { type Location, locateIn, type MemoryMap, OPEN_BUS, type Region } from "../../memory/map.ts";
import { locateInCartridge } from "./cartridge.ts";

/** VICE's `mem_config`: the lines that decide the banking, as the bits of `Line`. */
const BANKING = 5160420;
/** The first three come from the processor port. The others are set while a cartridge pulls them low. */
const Line = { LORAM: 1, HIRAM: 2, CHAREN: 4, EXROM: 8, GAME: 16 } as const;

/** Each static array of VICE: description, kind, heap address, size and bus address. */
const ARRAYS = {
  port: ["The processor port's direction and data, as they read", "registers", 5488154, 2, 0x0000],
  colour: ["Colour RAM, four bits a character", "video", 5460416, 0x400, 0xd800],
  vic: ["The VIC-II's registers, as last written", "registers", 27745812, 0x2f, 0xd000],
  sid: ["The SID's registers, as last written", "registers", 27722416, 0x19, 0xd400],
  basic: ["The BASIC ROM", "rom", 5471728, 0x2000, 0xa000],
  characters: ["The character ROM", "rom", 5291824, 0x1000, 0xd000],
  kernal: ["The KERNAL ROM", "rom", 5463536, 0x2000, 0xe000],
} as const;

/** VIC-II registers that the core works out only when the game reads them. */
const COMPUTED: Record<number, string> = {
  18: "the raster line",
  19: "the light pen's X",
  20: "the light pen's Y",
  25: "the VIC-II's interrupt flags",
  30: "the collisions between sprites",
  31: "the collisions of sprites with the background",
};

export function memory(core: Core, rom: Region): MemoryMap {
  const { heap } = core;
  const array = (name: keyof typeof ARRAYS): Region => {
    const [description, kind, pointer, size, address] = ARRAYS[name];
    return { name, description, kind, bytes: heap.span(pointer, size), address };
  };
  const ram: Region = {
    name: "ram",
    description: "All 64 KB of RAM, with what lies under the ROMs and I/O",
    kind: "ram",
    bytes: core.memory(MemoryId.SYSTEM_RAM),
    address: 0,
  };
  const port = array("port");
  const colour = array("colour");
  const vic = array("vic");
  const sid = array("sid");
  const basic = array("basic");
  const characters = array("characters");
  const kernal = array("kernal");
  const inCartridge = locateInCartridge(heap, rom);
  const pastSid = locateIn([
    { start: 0xd800, end: 0xdbff, region: colour },
    { start: 0xdc00, end: 0xddff, hidden: "a CIA's registers" },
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
    const offset = address % 0x40;
    const computed = COMPUTED[offset];
    if (computed) return { hidden: `${computed}, which only the game can read` };
    return offset < vic.bytes.length ? { region: vic, offset } : OPEN_BUS;
  };

  const locate: MemoryMap["locate"] = (address) => {
    const has = (lines: number) => (heap.u8(BANKING) & lines) === lines;
    const into = (region: Region): Location => ({ region, offset: address % region.bytes.length });
    const block = address >> 12;
    const isRoml = block === 0x8 || block === 0x9;
    if (address < port.bytes.length) return into(port);
    if (has(Line.GAME) && !has(Line.EXROM)) {
      // Ultimax mode, in which the processor port has no say.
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

  return { regions: [ram, colour, port, vic, sid, basic, characters, kernal], locate };
}
