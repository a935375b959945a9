import { before, skip } from "../../support/edits.ts";

const DISPLAY_ON = "move.w #0x8164, (a1)";
const atStart = (text) => before(DISPLAY_ON, text);
const genesisHandler = {
  ".rept 28": ".long ignore, ignore, trap / .rept 25",
  "readPad:": "trap: bra.s trap / &&",
};

export default [
  ["the display left off", "renderingOff", /register 1 is \$24/, { [DISPLAY_ON]: "move.w #0x8124, (a1)" }],
  [
    "no address step",
    "videoSetup noTiles",
    /register 15/,
    {
      "move.l #0x8C818F02, (a1)": "move.w #0x8C81, (a1)",
      "1:move.l #0x11111111, (a0)": "1: move.l #0x11110000, (a0)",
    },
  ],
  ["no colours", "emptyPalette", /All 64 colours/, skip("move.l #0x000E00E0, (a0)")],
  [
    "a wait with SR masked",
    "interruptsOff cpuStuck renderingOff",
    /SR is \$27/,
    atStart("move.w #0x8124, (a1) / 1: tst.b counter / beq.s 1b"),
  ],
  [
    "a wait for the Z80's bus",
    "neverReady cpuStuck renderingOff",
    /Z80/,
    atStart("move.w #0x100, 0xA11100 / 1: btst #0, 0xA11100 / bne.s 1b"),
  ],
  [
    "an illegal instruction",
    "crashed cpuStuck renderingOff",
    /illegal/,
    { ...atStart("illegal"), ...genesisHandler },
  ],
];
