import { MemoryId } from "../../libretro/api.ts";
import type { Core } from "../../libretro/core.ts";
import { type BusWindow, locateIn, type MemoryMap, type Region } from "../../memory/map.ts";
import { BANK_SIZE, bodyStart } from "./a78.ts";
import { cartridgeOffset, Scheme } from "./banks.ts";

/** ProSystem's `cartridge_type` and `cartridge_bank`. */
const SCHEME = 957272;
const BANK = 957318;
/** ProSystem's `tia_audc`, which `tia_audf` follows, and `tia_audv`. */
const SOUND = 1347286;
const VOLUME = 1347304;

export function memory(core: Core, rom: Region): MemoryMap {
  const { heap } = core;
  // The core keeps all 64 KB as the CPU sees them, and copies banks in.
  const flat = core.memory(MemoryId.SYSTEM_RAM);
  const scheme = heap.u8(SCHEME);
  const part = (name: string, kind: Region["kind"], address: number, size: number, description: string) => ({
    name,
    description,
    kind,
    bytes: flat.subarray(address, address + size),
    address,
  });
  const windowOf = (region: Region, start: number): BusWindow => ({
    start,
    end: start + region.bytes.length - 1,
    region,
  });

  // The core holds these two twice. RAM is listed around the second copies, so that a write reaches the first.
  const zeroPage = part("zeropage", "ram", 0x40, 0xc0, "The RAM that is also at $2040");
  const stack = part("stack", "ram", 0x140, 0xc0, "The RAM that is also at $2140");
  const onBus = [
    part("ram", "ram", 0x1800, 0x840, "Work RAM, up to the zero page's part"),
    zeroPage,
    part("ram2100", "ram", 0x2100, 0x40, "Work RAM between the zero page's part and the stack's"),
    stack,
    part("ram2200", "ram", 0x2200, 0x600, "Work RAM after the stack's part"),
    part("riotram", "ram", 0x480, 0x80, "The RIOT's RAM"),
    part("sram", "ram", 0x4000, scheme === Scheme.SUPER_GAME_RAM ? BANK_SIZE : 0, "Cartridge RAM"),
    part(
      "maria",
      "video",
      0x20,
      0x20,
      "MARIA's registers, with the background colour and the eight palettes",
    ),
    part("inputs", "registers", 0x08, 6, "INPT0 to INPT5"),
    part("riot", "registers", 0x280, 6, "SWCHA, CTLSWA, SWCHB, CTLSWB, INTIM and the timer's flag"),
  ];
  const inConsole = locateIn([
    ...onBus.map((region) => windowOf(region, region.address)),
    windowOf(zeroPage, 0x2040),
    windowOf(stack, 0x2140),
    { start: 0x00, end: 0x1f, hidden: "a TIA register that can only be written" },
    { start: 0x00, end: 0x3fff, hidden: "nothing, or a mirror that the core lacks" },
    { start: 0x4000, end: 0xffff, hidden: "nothing, or the cartridge's own registers or RAM" },
  ]);

  const start = bodyStart(rom.bytes);
  return {
    regions: [
      ...onBus,
      {
        name: "sound",
        description: "AUDC0, AUDC1, AUDF0 and AUDF1",
        kind: "registers",
        bytes: heap.span(SOUND, 4),
      },
      {
        name: "volume",
        description: "AUDV0 and AUDV1, times four",
        kind: "registers",
        bytes: heap.span(VOLUME, 2),
      },
    ],
    locate(address) {
      const offset = cartridgeOffset(scheme, rom.bytes.length - start, heap.u8(BANK), address);
      if (offset === undefined) return inConsole(address);
      if (rom.bytes[start + offset] === flat[address]) return { region: rom, offset: start + offset };
      return { hidden: "no bank until the game selects one" };
    },
  };
}
