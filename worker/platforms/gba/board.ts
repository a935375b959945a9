import { CallError } from "../../base/errors.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { fields, sizes } from "../../cores/mgba/layout.json";

/** EWRAM is allocated straight after `struct GBA`, and malloc keeps this many bytes between two blocks. */
const BLOCK_GAP = 8;

/** Where a field of `struct GBA` is in the heap. The core's memory map would say, but it has none before its first frame. */
export function boardField(core: Core, field: keyof typeof fields.GBA): number {
  const ewram = core.memory(MemoryId.SYSTEM_RAM).byteOffset;
  const base = ewram - BLOCK_GAP - sizes.GBA;
  if (core.heap.u32(base + fields.GBA.wram) === ewram) return base + fields.GBA[field];
  throw new CallError(`mGBA's memory is not laid out as romtab expects. Run "npm run setup".`, 500);
}
