import type { CoreDescription } from "../libretro/description.ts";
import { padReadAmong, replaceLoop, skipLoop } from "../wasm/insertions.ts";
import { drawLine, IS_SOUPER } from "./prosystem-line.ts";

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
    // The 160-pixel modes in maria_WriteLineRAM, whose line is in local 5.
    replaceLoop(0x1db5b8, IS_SOUPER, drawLine(5)),
    // The palette lookup in retro_run. MARIA still draws, since its last picture stays while its DMA is off.
    skipLoop(0x1de331),
  ],
};
