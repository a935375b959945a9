import { before, skip } from "../../support/edits.ts";

const atStart = (text) => before("ld de, #0x81E0", text);

export default [
  ["the display left off", "renderingOff", /register 1 is \$A0/, { "ld de, #0x81E0": "ld de, #0x81A0" }],
  ["mode 4 not set", "videoSetup", /register 0/, atStart("ld de, #0x8000 / call command")],
  ["no colours", "emptyPalette", /colours/, { ".db 0x03, 0x0C": ".db 0, 0" }],
  [
    "HALT with no EI",
    "interruptsOff cpuStuck renderingOff",
    /Z80/,
    atStart("ld de, #0x81A0 / call command / halt"),
  ],
  [
    "a handler that reads no status",
    "interruptStorm renderingOff",
    /0x0038/,
    { ...skip("in a, (VDP_CONTROL)"), "ld de, #0x81E0": "ld de, #0x81A0" },
  ],
  [
    "a stack in ROM",
    "badStack renderingOff",
    /not in RAM/,
    atStart("ld sp, #0x310 / 6$: call 7$ / 7$: pop hl / jr 6$"),
  ],
];
