import { local } from "../instrumentation/expressions.ts";
import { padReadAmong, replaceLoop, skipLoop } from "../prepare/insertions.ts";
import { characterPort } from "../prepare/print-taps.ts";
import { locals, sites } from "./code.json";
import { refundByte, refundLine } from "./dma.ts";
import { drawLine, IS_SOUPER } from "./line.ts";

export const insertions = [
  // These are INPT0 to INPT5, SWCHA and SWCHB.
  padReadAmong(sites.memory_Read.start, 0, [
    [0x08, 0x0d],
    [0x280, 0x280],
    [0x282, 0x282],
  ]),
  replaceLoop(sites.maria_WriteLineRAM.mode160, IS_SOUPER, drawLine(locals.maria_WriteLineRAM.buffer)),
  refundByte(sites.maria_StoreGraphic.direct),
  // The core counts the cycles of a character's first byte twice.
  refundByte(sites.maria_StoreGraphic.firstByte, 3),
  refundByte(sites.maria_StoreGraphic.secondByte),
  refundLine(sites.maria_RenderScanline.end),
  // MARIA still draws, since its last picture stays on the screen while its DMA is off.
  skipLoop(sites.retro_run.palette),
];

/** The console has nothing here, and the sound chips of cartridges and of the XM start higher up. */
export const printTaps = [characterPort({ at: sites.memory_Write.start }, 0x0400, local(0), local(1))];
