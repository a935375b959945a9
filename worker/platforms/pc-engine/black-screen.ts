import { dollars } from "../../base/hex.ts";
import { type BlackScreen, IRQ_MASKED, vectorAt, when } from "../contract/black-screen.ts";

/** Offsets of registers in the region "vdc". */
const [CR, HDR, VDR] = [4, 18, 22];
const [LAYERS, VBLANK_INTERRUPT] = [0xc0, 0x08];
const [HARDWARE_BANK, RAM_BANK] = [0xff, 0xf8];
const [VDC_VECTOR, TIMER_VECTOR, RESET_VECTOR] = [0xfff8, 0xfffa, 0xfffe];
const VDC_STATUS = 0;

export const blackScreen: BlackScreen = {
  settings: ({ bus, word }) => [
    when(
      !bus.region("mpr").bytes.includes(HARDWARE_BANK),
      "memoryMap",
      "No page holds bank $FF, so writes to the colour chip and the other ports go nowhere.",
      "Run LDA #$FF and TAM #1 at the start.",
    ),
    when(
      !(word("vdc", CR) & LAYERS),
      "renderingOff",
      `VDC register 5 is ${dollars(word("vdc", CR), 4)}, so neither the background nor the sprites are drawn.`,
      "Set its bit 7 for the background and bit 6 for sprites.",
    ),
    when(
      [HDR, VDR].some((offset) => [0, 0xffff].includes(word("vdc", offset))),
      "videoSetup",
      "The VDC's timing registers do not give the display a size.",
      "For 256 by 240, set registers 10 to 14 to $0202, $041F, $0F02, $00EF and $0003.",
    ),
  ],
  waits({ word, reads, registers }) {
    const needsInterrupt = !reads.has(VDC_STATUS);
    return [
      when(
        !(word("vdc", CR) & VBLANK_INTERRUPT),
        "interruptsOff",
        `VDC register 5 is ${dollars(word("vdc", CR), 4)}, so vblank neither interrupts nor shows in the status.`,
        "Set its bit 3.",
      ),
      when(
        needsInterrupt && ((registers.p ?? 0) & IRQ_MASKED) !== 0,
        "interruptsOff",
        "The CPU's I flag is set.",
        "Clear bit 1 of $1402 and run CLI before waiting.",
      ),
    ];
  },
  crashCauses: ({ byte }) => [
    when(
      byte("mpr", 1) !== RAM_BANK,
      "memoryMap",
      `Page 1, which has the zero page and the stack, holds bank ${dollars(byte("mpr", 1))} and not work RAM.`,
      "Run LDA #$F8 and TAM #2 before the first call.",
    ),
  ],
  entry: (bus) => vectorAt(bus, RESET_VECTOR),
  interrupt: {
    handlers: (bus) => [vectorAt(bus, VDC_VECTOR), vectorAt(bus, TIMER_VECTOR)],
    fix: "The VDC's handler must read $0000 with absolute addressing, as zero page $00 is $2000. The timer's must write $1403.",
  },
  fixes: {
    layers: "Set bit 7 of VDC register 5. Sprites show after register $13 has had their table copied.",
    palette: "Write an index to $0402 and $0403, then GGGRRRBBB words to $0404 and $0405.",
    tiles:
      "Write 16 words a tile through VDC registers 0 and 2, at 16 times the tile's number and clear of the map.",
    map: "Write a word a cell from VRAM address 0, through VDC registers 0 and 2.",
  },
};
