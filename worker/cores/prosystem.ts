import type { CoreDescription } from "../libretro/description.ts";
import { padReadAmong, skipLoop } from "../wasm/insertions.ts";

export const prosystem: CoreDescription = {
  name: "prosystem",
  libraryName: "ProSystem",
  licence: { name: "GPL-2.0", commercialUse: true },
  source: "https://github.com/EmulatorJS/prosystem-libretro",
  insertions: [
    // In memory_Read: INPT0 to INPT5, SWCHA and SWCHB.
    padReadAmong(0x4a0da, 0, [
      [0x08, 0x0d],
      [0x280, 0x280],
      [0x282, 0x282],
    ]),
    // The palette lookup in retro_run. MARIA still draws, since its last picture stays while its DMA is off.
    skipLoop(0x1de331),
  ],
};
