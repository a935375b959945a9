import { dollars } from "../../base/hex.ts";
import {
  type BlackScreen,
  type Evidence,
  IRQ_VECTOR,
  isUniform,
  vectorAt,
  when,
} from "../contract/black-screen.ts";

/** These are offsets from Handy's first timer. DISPCTL's DMA bit lies before it, and each timer has a count flag. */
const [DISPLAY_DMA, TIMER_SIZE, IS_COUNTING] = [-16, 44, 8];
const [LINE_TIMER, FRAME_TIMER] = [0, 2];
const SCREEN_BYTES = 80 * 102;

function timerField({ bus }: Evidence, offset: number): number {
  const { buffer, byteOffset } = bus.region("timers").bytes;
  return new DataView(buffer).getUint32(byteOffset + offset, true);
}

export const blackScreen: BlackScreen = {
  settings: (evidence) => [
    when(
      timerField(evidence, DISPLAY_DMA) === 0,
      "renderingOff",
      "Bit 0 of DISPCTL ($FD92) is clear, so the screen is not read from RAM.",
      "Write $0D to DISPCTL.",
    ),
    when(
      [LINE_TIMER, FRAME_TIMER].some((timer) => timerField(evidence, timer * TIMER_SIZE + IS_COUNTING) === 0),
      "videoSetup",
      "Timer 0 or timer 2 is stopped, and they time the display's lines and frames.",
      "For 60 Hz write 158 and $18 to $FD00 and $FD01, and 104 and $1F to $FD08 and $FD09.",
    ),
  ],
  contents({ bus, word }) {
    const address = word("display", 0) & ~3;
    const screen = bus.region("ram").bytes.subarray(address, address + SCREEN_BYTES);
    const pens = new Set([...new Set(screen)].flatMap((pair) => [pair >> 4, pair & 15]));
    const colours = [...pens].map((pen) => word("palette", 4 * pen));
    return [
      when(
        pens.size > 1 && isUniform(colours),
        "emptyPalette",
        `The screen uses ${pens.size} pens, but they all have the same colour.`,
        "Write green to $FDA0-$FDAF, and blue and red to $FDB0-$FDBF.",
      ),
      when(
        pens.size === 1,
        "nothingDrawn",
        `The screen at ${dollars(address, 4)}, where DISPADR points, is all one pen.`,
        "Point DISPADR at the buffer that was drawn in. Sprites need $F3 in SPRINIT, 1 in SUZYBUSEN, a size, SPRGO and a write to CPUSLEEP.",
      ),
    ];
  },
  interrupt: {
    handlers: (bus) => [vectorAt(bus, IRQ_VECTOR)],
    fix: "In the handler, read INTSET ($FD81) and write that to INTRST ($FD80).",
  },
};
