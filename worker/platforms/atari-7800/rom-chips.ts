import { equalBytes } from "../../base/bytes.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { statics } from "../../cores/prosystem/layout.json";
import { bodyStart } from "./a78.ts";
import { cartridgeOffset } from "./banks.ts";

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
