import { equalBytes } from "../../base/bytes.ts";
import { type BusWindow, locateIn, type MemoryMap, type Region } from "../../base/memory/map.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import type { Heap } from "../../cores/libretro/heap.ts";
import { statics } from "../../cores/prosystem/layout.json";
import { ramRegion, registerRegion, usualWindows } from "../shared/regions.ts";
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
  const souper = ramRegion(
    "souper",
    "The Souper cartridge's RAM",
    heap.span(statics.memory_souper_ram, isSouper ? 0x8000 : 0),
  );
  const inConsole = locateIn([
    ...(isSouper ? souperWindows(heap, souper) : []),
    ...usualWindows(onBus),
    { start: 0x2040, end: 0x20ff, region: zeroPage },
    { start: 0x2140, end: 0x21ff, region: stack },
    { start: 0x00, end: 0x1f, hidden: "a TIA register that can only be written" },
    { start: 0x00, end: 0x3fff, hidden: "nothing, or a mirror that the core lacks" },
    { start: 0x4000, end: 0xffff, hidden: "nothing, or the cartridge's own registers" },
  ]);

  const start = bodyStart(rom.bytes);
  return {
    regions: [
      ...onBus,
      souper,
      registerRegion(
        "pokey",
        "The POKEY's AUDC1 to AUDC4, AUDF1 to AUDF4 and AUDCTL",
        heap.span(statics.pokey_audc, heap.u8(statics.cartridge_pokey) ? 9 : 0),
      ),
      registerRegion("sound", "AUDC0, AUDC1, AUDF0 and AUDF1", heap.span(statics.tia_audc, 4)),
      registerRegion("volume", "AUDV0 and AUDV1, times four", heap.span(statics.tia_audv, 2)),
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

const PIECE_SIZE = 0x400;

/** The core copies the mapped banks into its 64 KB array, so those banks are in the heap twice. */
export function romChips(core: Core, rom: Uint8Array): RomChip[] {
  const { heap } = core;
  const start = bodyStart(rom);
  const size = rom.length - start;
  const chips: RomChip[] = [{ offset: start, bytes: heap.span(heap.u32(statics.cartridge_buffer), size) }];
  const flat = core.memory(MemoryId.SYSTEM_RAM);
  for (let address = 0; address < flat.length; address += PIECE_SIZE) {
    const inBody = cartridgeOffset(
      heap.u8(statics.cartridge_type),
      size,
      heap.u8(statics.cartridge_bank),
      address,
    );
    if (inBody === undefined) continue;
    const [offset, bytes] = [start + inBody, flat.subarray(address, address + PIECE_SIZE)];
    if (equalBytes(bytes, rom.subarray(offset, offset + PIECE_SIZE))) chips.push({ offset, bytes });
  }
  return chips;
}
