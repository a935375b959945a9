import { type BusWindow, locateIn, type MemoryMap, type Region } from "../../base/memory/map.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import type { Heap } from "../../cores/libretro/heap.ts";
import { statics } from "../../cores/prosystem/layout.json";
import { BANK_SIZE, bodyStart } from "./a78.ts";
import { cartridgeOffset, Scheme } from "./banks.ts";

const SOUPER_PAGING = 4;
const SOUPER_PAGE_SIZE = 0x1000;

/** A Souper maps four pages from $4000. The bytes after `cartridge_souper_mode` switch the last two. */
function souperWindows(heap: Heap, region: Region): BusWindow[] {
  return [0, 1, 2, 3].map((slot) => {
    const page =
      slot >= 2 && heap.u8(statics.cartridge_souper_mode) & SOUPER_PAGING
        ? heap.u8(statics.cartridge_souper_mode + slot - 1)
        : slot;
    const start = 0x4000 + slot * SOUPER_PAGE_SIZE;
    return { start, end: start + SOUPER_PAGE_SIZE - 1, region, offset: page * SOUPER_PAGE_SIZE };
  });
}

export function memory(core: Core, rom: Region): MemoryMap {
  const { heap } = core;
  // The core keeps all 64 KB as the CPU sees them, and copies banks in.
  const flat = core.memory(MemoryId.SYSTEM_RAM);
  const scheme = heap.u8(statics.cartridge_type);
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

  // The core holds these two twice. The RAM regions leave out the second copies, so that writes reach the first.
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
  const isSouper = scheme === Scheme.SOUPER;
  const souper: Region = {
    name: "souper",
    description: "The Souper cartridge's RAM",
    kind: "ram",
    bytes: heap.span(statics.memory_souper_ram, isSouper ? 0x8000 : 0),
  };
  const inConsole = locateIn([
    ...(isSouper ? souperWindows(heap, souper) : []),
    ...onBus.map((region) => windowOf(region, region.address)),
    windowOf(zeroPage, 0x2040),
    windowOf(stack, 0x2140),
    { start: 0x00, end: 0x1f, hidden: "a TIA register that can only be written" },
    { start: 0x00, end: 0x3fff, hidden: "nothing, or a mirror that the core lacks" },
    { start: 0x4000, end: 0xffff, hidden: "nothing, or the cartridge's own registers" },
  ]);

  const start = bodyStart(rom.bytes);
  return {
    regions: [
      ...onBus,
      souper,
      {
        name: "pokey",
        description: "The POKEY's AUDC1 to AUDC4, AUDF1 to AUDF4 and AUDCTL",
        kind: "registers",
        bytes: heap.span(statics.pokey_audc, heap.u8(statics.cartridge_pokey) ? 9 : 0),
      },
      {
        name: "sound",
        description: "AUDC0, AUDC1, AUDF0 and AUDF1",
        kind: "registers",
        bytes: heap.span(statics.tia_audc, 4),
      },
      {
        name: "volume",
        description: "AUDV0 and AUDV1, times four",
        kind: "registers",
        bytes: heap.span(statics.tia_audv, 2),
      },
    ],
    locate(address) {
      const offset = cartridgeOffset(
        scheme,
        rom.bytes.length - start,
        heap.u8(statics.cartridge_bank),
        address,
      );
      if (offset === undefined) return inConsole(address);
      if (rom.bytes[start + offset] === flat[address]) return { region: rom, offset: start + offset };
      return { hidden: "no bank until the game selects one" };
    },
  };
}
