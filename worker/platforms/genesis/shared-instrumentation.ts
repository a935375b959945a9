/** What the probes of all Genesis Plus GX's consoles share. */
import type { Instrumentation } from "../../cores/instrumentation/description.ts";

export type Functions = Instrumentation["stores"];

/** The VDP's register writes, ports and DMA, psg_write, and the I/O chip's writes. */
export const CHIP_STORES: Functions = [
  [540, 540],
  [633, 633],
  [854, 854],
  [1118, 1118],
  [1282, 1283],
  [2350, 2359],
  [2364, 2380],
];

/** The VDP's writes to its memories: by the 68000, by a fill, and by the Z80 of each model. */
export const comparisons: Instrumentation["comparisons"] = {
  functions: [1118, 2365, 2373, 2374, 2376, 2377, 2380],
  regions: ["vram", "palette", "oam"],
};

const FNV_PRIME = 0x01000193;

/** The core banks by pointers, so a hash of one from each slot tells its mappings apart. */
export function hashPointers(heap: DataView, first: number, stride: number, count: number): number {
  let hash = 0;
  for (let slot = 0; slot < count; slot++) {
    // Pointers differ by whole pages, and their low bits would waste those of the hash.
    hash = Math.imul(hash ^ (heap.getUint32(first + slot * stride, true) >>> 10), FNV_PRIME);
  }
  return hash;
}
