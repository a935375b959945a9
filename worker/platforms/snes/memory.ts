import {
  type Location,
  locatePointer,
  type MemoryMap,
  OPEN_BUS,
  type Region,
} from "../../base/memory/map.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { statics } from "../../cores/snes9x/layout.json";
import { ramRegion, videoRegion } from "../shared/regions.ts";
import { chips } from "./chips.ts";
import { Block, mapEntry } from "./heap.ts";

const SA1_IRAM = 0x3000;
const COPROCESSOR: Location = { hidden: "a coprocessor's registers or memory" };

export function memory(core: Core, rom: Region): MemoryMap {
  const { heap } = core;
  const blockAt = (address: number) => heap.u32(mapEntry(address));
  const hardware = chips(heap);
  const hasSa1 = blockAt(SA1_IRAM) === heap.u32(statics.Memory.FillRAM);

  const ram = ramRegion("ram", "Work RAM", core.memory(MemoryId.SYSTEM_RAM), 0x7e0000);
  const sram: Region = {
    name: "sram",
    description: "Cartridge RAM",
    kind: "ram",
    bytes: core.memory(MemoryId.SAVE_RAM),
    address: (offset) => {
      const loRom = 0x700000 + ((offset >> 15) << 16) + (offset % 0x8000);
      const hiRom = 0x206000 + ((offset >> 13) << 16) + (offset % 0x2000);
      // The Super FX and the SA-1 map it as one contiguous block.
      return [loRom, 0x700000 + offset, 0x400000 + offset, hiRom].find((address) => {
        const found = locate(address);
        return "region" in found && found.region === sram && found.offset === offset;
      });
    },
  };
  const iram = ramRegion(
    "iram",
    "The SA-1's internal RAM",
    heap.span(heap.u32(statics.Memory.FillRAM) + SA1_IRAM, hasSa1 ? 0x800 : 0),
    SA1_IRAM,
  );

  const inSram = (offset: number): Location =>
    sram.bytes.length > 0 ? { region: sram, offset: offset & heap.u32(statics.Memory.SRAMMask) } : OPEN_BUS;

  const atPointer = (pointer: number): Location => {
    const inRam = locatePointer([ram, sram, iram], pointer);
    if (inRam) return inRam;
    // The core reorders interleaved ROMs and copies some for a coprocessor, so the file may differ.
    const offset = pointer - heap.u32(statics.Memory.ROM);
    if (rom.bytes[offset] === heap.u8(pointer)) return { region: rom, offset };
    return { hidden: "a coprocessor's memory, padding, or ROM that the core has rearranged" };
  };

  const locate = (address: number): Location => {
    const block = blockAt(address);
    if (block >= Block.LAST) return atPointer((block + (address & 0xffff)) >>> 0);
    switch (block) {
      case Block.CPU:
      case Block.PPU:
        return hardware.locate(address & 0xffff);
      case Block.LOROM_SRAM:
      case Block.SA1_RAM:
        return inSram(((address & 0xff0000) >> 1) | (address & 0x7fff));
      case Block.HIROM_SRAM:
      case Block.READ_ONLY_SRAM:
        return inSram((address & 0x7fff) - 0x6000 + ((address & 0x1f0000) >> 3));
      case Block.BWRAM:
        return (
          locatePointer([sram], heap.u32(statics.Memory.BWRAM) + (address & 0x7fff) - 0x6000) ?? COPROCESSOR
        );
      case Block.NONE:
        return OPEN_BUS;
      default:
        return COPROCESSOR;
    }
  };

  return {
    regions: [
      ram,
      sram,
      iram,
      videoRegion(
        "vram",
        "Tiles and maps; a byte's offset is twice its word address",
        core.memory(MemoryId.VIDEO_RAM),
      ),
      videoRegion("palette", "CGRAM: 256 BGR555 colours", heap.span(statics.PPU.CGDATA, 512)),
      videoRegion(
        "oam",
        "The sprite table, then its 32 bytes of high bits",
        heap.span(statics.PPU.OAMData, 544),
      ),
      ...hardware.regions,
    ],
    locate,
  };
}

export function romChips({ heap }: Core, rom: Uint8Array): RomChip[] {
  return [{ offset: 0, bytes: heap.span(heap.u32(statics.Memory.ROM), rom.length) }];
}
