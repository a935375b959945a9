import { equalBytes } from "../../base/bytes.ts";
import { type Location, locatePointer, type MemoryMap, type Region } from "../../base/memory/map.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import type { Heap } from "../../cores/libretro/heap.ts";
import { fields, vtables } from "../../cores/stella2014/layout.json";
import { ramRegion, registerRegion, videoRegion } from "../shared/regions.ts";
import { CARTRIDGE } from "./address-map.ts";
import { PAGE_SIZE, pageAt } from "./pages.ts";

const CARTRIDGE_SIZE = 0x1000;
const LAST_PAGE = CARTRIDGE + CARTRIDGE_SIZE - PAGE_SIZE;
/** The mirror that programs are usually assembled for. */
const USUAL_ORIGIN = 0xf000;

/** Where a cartridge object has its RAM, by the address of its virtual table. */
const LARGE_RAM: Record<number, [offset: number, size: number]> = {
  [vtables.Cartridge3E]: [fields.Cartridge3E.myRAM, 0x8000],
  [vtables.CartridgeCV]: [fields.CartridgeCV.myRAM, 0x400],
  [vtables.CartridgeE7]: [fields.CartridgeE7.myRAM, 0x800],
};
/** An FE cartridge shows its first bank wherever this address bit is set. */
const FE_FIRST_BANK = 0x2000;

/** Finds the cartridge's RAM. The Superchip and similar boards have a write port at $1000, and then a read port. */
function cartridgeRam(heap: Heap, table: number, cartridge: number): Pick<Region, "bytes" | "address"> {
  const large = LARGE_RAM[heap.u32(cartridge)];
  if (large) {
    const bytes = heap.span(cartridge + large[0], large[1]);
    return { bytes, address: (offset) => readPortOf(heap, table, bytes.byteOffset + offset) };
  }
  const start = pageAt(heap, table, CARTRIDGE).write;
  let size = 0;
  while (pageAt(heap, table, CARTRIDGE + size).write !== 0) size += PAGE_SIZE;
  return { bytes: heap.span(start, size <= 256 ? size : 0), address: USUAL_ORIGIN + size };
}

function readPortOf(heap: Heap, table: number, pointer: number): number | undefined {
  for (let page = 0; page < CARTRIDGE_SIZE; page += PAGE_SIZE) {
    const within = pointer - pageAt(heap, table, CARTRIDGE + page).read;
    if (within >= 0 && within < PAGE_SIZE) return USUAL_ORIGIN + page + within;
  }
  return undefined;
}

function tiaRegions(heap: Heap, tia: number): Region[] {
  const bytes = (offset: number, length: number) => heap.span(tia + offset, length);
  return [
    registerRegion("tia", "VSYNC, VBLANK, NUSIZ0 and NUSIZ1", bytes(fields.TIA.myVSYNC, 4)),
    videoRegion(
      "palette",
      "The colours of the background, playfield, P0, P1, M0, M1 and ball",
      bytes(fields.TIA.myColor, 7),
    ),
    registerRegion(
      "objects",
      "CTRLPF, REFP0, REFP1; at 4 the playfield's 20 bits, leftmost lowest; at 8 GRP0, GRP1 and their delayed copies; at 12 ENAM0, ENAM1, ENABL and its copy; at 16 HMP0 to HMBL; at 21 VDELP0 to RESMP1; at 26 the collision bits",
      bytes(fields.TIA.myCTRLPF, 28),
    ),
    registerRegion(
      "positions",
      "The x of P0, P1, M0, M1 and the ball, a word each",
      bytes(fields.TIA.myPOSP0, 10),
    ),
    registerRegion("sound", "AUDV0, AUDV1, AUDC0, AUDC1, AUDF0 and AUDF1", bytes(fields.TIA.myAUDV0, 6)),
  ];
}

/** Stella's `M6532` object holds the RAM, and has pointers to the other objects. */
const riotOf = (core: Core) => core.memory(MemoryId.SYSTEM_RAM).byteOffset - fields.M6532.myRAM;

export function controllerOf(core: Core, port: number): number {
  const console = core.heap.u32(riotOf(core) + fields.M6532.myConsole);
  return core.heap.u32(console + fields.Console.myControllers + 4 * port);
}

export function systemOf(core: Core): number {
  return core.heap.u32(riotOf(core) + fields.M6532.mySystem);
}

export function cartridgePointer(core: Core): number {
  return pageAt(core.heap, core.heap.u32(systemOf(core) + fields.System.myPageAccessTable), LAST_PAGE).device;
}

export function memory(core: Core, rom: Region): MemoryMap {
  const { heap } = core;
  const ram = ramRegion(
    "ram",
    "The RIOT's RAM, which holds the stack too",
    core.memory(MemoryId.SYSTEM_RAM),
    0x80,
  );
  const system = systemOf(core);
  const table = heap.u32(system + fields.System.myPageAccessTable);
  const cartridge = cartridgePointer(core);
  const { bytes, address } = cartridgeRam(heap, table, cartridge);
  const sram = ramRegion("sram", "Cartridge RAM, at its read port", bytes, address);
  const riot = registerRegion(
    "riot",
    "SWACNT, SWBCNT, and what was written to SWCHA and SWCHB",
    heap.span(riotOf(core) + fields.M6532.myDDRA, 4),
  );

  const inCartridge = (address: number): Location => {
    // The last page holds the bank switches, so it has no pointer, but it follows the page before it.
    const behind = address >= LAST_PAGE && pageAt(heap, table, address).read === 0 ? PAGE_SIZE : 0;
    const { read, write, romOffset } = pageAt(heap, table, address - behind);
    const within = address % PAGE_SIZE;
    const inRam = locatePointer([sram], (read || write) + within);
    if (inRam) return inRam;
    // Pages that are not ROM have meaningless offsets, so the bytes are compared too.
    const isRom =
      read !== 0 &&
      equalBytes(heap.span(read, PAGE_SIZE), rom.bytes.subarray(romOffset, romOffset + PAGE_SIZE));
    if (isRom) return { region: rom, offset: romOffset + behind + within };
    return { hidden: "the cartridge's own registers, or memory that it banks in its own way" };
  };

  return {
    regions: [ram, sram, riot, ...tiaRegions(heap, heap.u32(system + fields.System.myTIA))],
    locate(address) {
      if (address & CARTRIDGE && heap.u32(cartridge) === vtables.CartridgeFE) {
        return {
          region: rom,
          offset: (address & FE_FIRST_BANK ? 0 : CARTRIDGE_SIZE) + (address % CARTRIDGE_SIZE),
        };
      }
      if (address & CARTRIDGE) return inCartridge(CARTRIDGE + (address % CARTRIDGE_SIZE));
      if ((address & 0x80) === 0) return { hidden: "the TIA's registers" };
      if (address & 0x200) return { hidden: "the RIOT's ports and timer" };
      return { region: ram, offset: address & 0x7f };
    },
  };
}

/** If a cartridge object embeds the ROM image, the image starts within this many bytes. */
const FIELDS_BEFORE_IMAGE = 64;
/** The DPC's graphics follow its two banks, in an array of their own. */
const [DPC_SIZES, DPC_PROGRAM_SIZE] = [[0x2800, 0x28ff, 0x2900], 0x2000];

/** Each cartridge class keeps its image in a different place, so this searches its pages and then its first fields. */
export function romChips(core: Core, rom: Uint8Array): RomChip[] {
  const { heap } = core;
  const system = systemOf(core);
  const pages = Array.from({ length: CARTRIDGE_SIZE / PAGE_SIZE }, (_, page) =>
    pageAt(heap, heap.u32(system + fields.System.myPageAccessTable), CARTRIDGE + page * PAGE_SIZE),
  );
  const cartridge = cartridgePointer(core);
  const program = DPC_SIZES.includes(rom.length) ? rom.subarray(0, DPC_PROGRAM_SIZE) : rom;
  const start = [
    ...pages.filter(({ read }) => read !== 0).map(({ read, romOffset }) => read - romOffset),
    ...Array.from({ length: FIELDS_BEFORE_IMAGE }, (_, at) => cartridge + at),
  ].find((pointer) => equalBytes(heap.span(pointer, program.length), program));
  return start === undefined ? [] : [{ offset: 0, bytes: heap.span(start, program.length) }];
}
