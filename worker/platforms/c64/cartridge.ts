import { equalBytes } from "../../base/bytes.ts";
import type { Location, Region } from "../../base/memory/map.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import type { Core } from "../../cores/libretro/core.ts";
import type { Heap } from "../../cores/libretro/heap.ts";
import { statics } from "../../cores/vice-x64/layout.json";
import { chipsOf, hardwareType, isCrt, ROML, WINDOW_SIZE } from "./crt.ts";

/** The CRT hardware types whose banking romtab can follow. */
const Type = { PLAIN: 0, OCEAN: 5, MAGIC_DESK: 19, EASYFLASH: 32 } as const;
const UNKNOWN: Location = {
  hidden: 'cartridge memory that romtab cannot follow (region "rom" has the file)',
};

/** Finds the byte of a CRT file that shows at an address of the ROML or ROMH window. */
export function locateInCartridge(heap: Heap, rom: Region): (address: number) => Location {
  const type = isCrt(rom.bytes) ? hardwareType(rom.bytes) : undefined;
  if (!Object.values(Type).some((known) => known === type)) return () => UNKNOWN;
  const bank = heap.u8(type === Type.EASYFLASH ? statics.easyflash_register_00 : statics.roml_bank);
  const chips = chipsOf(rom.bytes).filter((chip) => chip.bank === bank);

  return (address) => {
    const within = address % WINDOW_SIZE;
    const isLow = address - within === ROML;
    // An Ocean cartridge shows the same bank in both windows.
    const own = chips.find((chip) => type === Type.OCEAN || (chip.address === ROML) === isLow);
    if (own) return { region: rom, offset: own.offset + (within % own.size) };
    const both = chips.find((chip) => chip.size > WINDOW_SIZE);
    return both ? { region: rom, offset: both.offset + WINDOW_SIZE + within } : UNKNOWN;
  };
}

/** Only a cartridge has ROM chips. Programs, disks and tapes are loaded into RAM. */
export function romChips({ heap }: Core, rom: Uint8Array): RomChip[] {
  if (!isCrt(rom)) return [];
  return chipsOf(rom).flatMap(({ bank, address, offset: start, size }) =>
    Array.from({ length: Math.ceil(size / WINDOW_SIZE) }, (_, half): RomChip[] => {
      const offset = start + half * WINDOW_SIZE;
      const content = rom.subarray(offset, Math.min(offset + WINDOW_SIZE, start + size));
      // An Ocean cartridge keeps its upper banks with the lower ones.
      const arrays =
        address === ROML && half === 0 ? [statics.roml_banks] : [statics.romh_banks, statics.roml_banks];
      const bytes = arrays
        .map((pointer) => heap.span(heap.u32(pointer) + bank * WINDOW_SIZE, content.length))
        .find((held) => equalBytes(held, content));
      return bytes ? [{ offset, bytes }] : [];
    }).flat(),
  );
}
