import { CallError } from "../../base/errors.ts";
import { MemoryId } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";

/** Fields of mGBA's `struct GBA`, as offsets from `memory.wram`. */
const FIELDS = {
  /** A pointer. */
  cpu: -8,
  bios: -4,
  iwram: 4,
  rom: 8,
  io: 12,
  cartridgeDevices: 1040,
  saveType: 1124,
  flashBank: 1168,
  /** A pointer. */
  renderer: 2960,
  palette: 2996,
  oam: 4024,
  wave: 5248,
} as const;
/** EWRAM is allocated straight after the struct. */
const FIELD_TO_EWRAM = 6700;

/** Where a field is in the heap. The core's memory map would say, but it has none before its first frame. */
export function boardField(core: Core, field: keyof typeof FIELDS): number {
  const ewram = core.memory(MemoryId.SYSTEM_RAM).byteOffset;
  const base = ewram - FIELD_TO_EWRAM;
  if (core.heap.u32(base) === ewram) return base + FIELDS[field];
  throw new CallError(`mGBA's memory is not laid out as romtab expects. Run "npm run setup".`, 500);
}
