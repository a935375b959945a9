/** The instrumentation that all Genesis Plus GX's consoles share. */

import { functions } from "../../cores/genesis-plus-gx/code.json";
import type { Instrumentation } from "../../cores/instrumentation/description.ts";
import { between } from "../../cores/instrumentation/expressions.ts";

/** The functions that store to the VDP, the PSG and the I/O chip. */
export const CHIP_STORES = [
  functions.vdp_reg_w,
  functions.vdp_sms_ctrl_w,
  functions.vdp_bus_w,
  functions.psg_write,
  ...functions.ioWriters,
  ...between(functions.z80Ports, functions.vdpDma, functions.vdpPorts),
];

/** The VDP's writes to its memories: by the 68000, by a fill, and by the Z80 of each model. */
export const comparisons: Instrumentation["comparisons"] = {
  functions: [functions.vdp_bus_w, ...functions.vdpMemoryWriters],
  regions: ["vram", "palette", "oam"],
};

const FNV_PRIME = 0x01000193;

/** The core banks by pointers, so a hash of one from each slot tells its mappings apart. */
export function hashPointers(heap: DataView, first: number, stride: number, count: number): number {
  let hash = 0;
  for (let slot = 0; slot < count; slot++) {
    // Pointers differ by whole pages, so their low bits carry no information.
    hash = Math.imul(hash ^ (heap.getUint32(first + slot * stride, true) >>> 10), FNV_PRIME);
  }
  return hash;
}

/** The last pixels of a row come after the V counter has moved on. A Game Gear's screen ends before them. */
export const placePicture: Instrumentation["placePicture"] = (_core, { scanlines, dots }, { width }) => ({
  scanlines,
  dots: width === 256 || width === 320 ? [dots[0], dots[0] + width - 1] : dots,
});
