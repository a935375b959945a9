import { dollars } from "../../base/hex.ts";
import {
  type BlackScreen,
  type Evidence,
  isUniform,
  RESET_VECTOR,
  vectorAt,
  when,
} from "../contract/black-screen.ts";

const [VSYNC, VBLANK, SYNC_BIT] = [0, 1, 0x02];
const COLOURS = [0x06, 0x07, 0x08, 0x09];
/** These are PF0 to PF2, GRP0, GRP1, and the enable bits of the missiles and the ball. */
const SHAPES = [0x0d, 0x0e, 0x0f, 0x1b, 0x1c, 0x1d, 0x1e, 0x1f];
/** The offsets of those registers in the region "objects". */
const [SHAPES_START, SHAPES_END] = [4, 16];
const [NOT_TIA, TIA_REGISTER, COLOUR_BITS] = [0x1080, 0x3f, 0xfe];

/** The TIA has no frame buffer, so the checks need every value that a register takes during a frame. */
function written({ writes }: Evidence, ...registers: number[]): number[] {
  return [...writes].flatMap(([address, values]) =>
    !(address & NOT_TIA) && registers.includes(address & TIA_REGISTER) ? [...values] : [],
  );
}

export const blackScreen: BlackScreen = {
  settings: (evidence) => [
    when(
      new Set(written(evidence, VSYNC).map((value) => value & SYNC_BIT)).size < 2,
      "videoSetup",
      "VSYNC is not pulsed, so no frame ever starts.",
      "Start each frame with 2 in VSYNC for three lines, and then write 0.",
    ),
    when(
      [evidence.byte("tia", VBLANK), ...written(evidence, VBLANK)].every((value) => value & SYNC_BIT),
      "renderingOff",
      "Bit 1 of VBLANK is set for the whole frame, which keeps the beam off.",
      "Write 0 to VBLANK after the 37 lines of vertical blank.",
    ),
  ],
  contents(evidence) {
    const { bus } = evidence;
    const colours = [...bus.region("palette").bytes, ...written(evidence, ...COLOURS)].map(
      (colour) => colour & COLOUR_BITS,
    );
    const shapes = [
      ...bus.region("objects").bytes.subarray(SHAPES_START, SHAPES_END),
      ...written(evidence, ...SHAPES),
    ];
    return [
      when(
        isUniform(colours),
        "emptyPalette",
        `COLUBK, COLUPF, COLUP0 and COLUP1 are all ${dollars(colours[0] ?? 0)} for the whole frame.`,
        "Give them different colours after the loop that clears the zero page, which clears the TIA too.",
      ),
      when(
        shapes.every((shape) => shape === 0),
        "nothingDrawn",
        "The playfield, both players, the missiles and the ball are empty for the whole frame.",
        "Write PF0 to PF2, GRP0 or GRP1 on the lines where they should show.",
      ),
    ];
  },
  entry: (bus) => vectorAt(bus, RESET_VECTOR),
};
