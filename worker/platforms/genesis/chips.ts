/** The registers of the chips that all Genesis Plus GX's consoles have. */

import type { Region } from "../../base/memory/map.ts";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import type { Core } from "../../cores/libretro/core.ts";

export function chipRegisters({ heap }: Core, ioLayout: string): Region[] {
  return [
    {
      name: "psg",
      description:
        "The PSG: period (or noise mode) and volume of each channel, 4 bytes each, low byte first. The core keeps a volume as an amplitude, 0 when silent",
      kind: "registers",
      bytes: heap.span(statics.psg.regs, 8 * 4),
    },
    {
      name: "io",
      description: `The I/O chip's registers, as last written: ${ioLayout}`,
      kind: "registers",
      bytes: heap.span(statics.io_reg, 16),
    },
  ];
}
