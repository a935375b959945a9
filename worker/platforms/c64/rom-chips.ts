import { equalBytes } from "../../base/bytes.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { statics } from "../../cores/vice-x64/layout.json";
import { chipsOf, isCrt } from "./crt.ts";

const WINDOW_SIZE = 0x2000;
const ROML = 0x8000;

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
