import { before } from "../../support/edits.ts";

const atStart = (text) => before("vdc 5, $0088", text);

export default [
  ["both layers off", "renderingOff", /register 5/, { "vdc 5, $0088": "vdc 5, 8" }],
  [
    "no timing",
    "interruptStorm videoSetup",
    /times a frame/,
    {
      "vdc 11, $041F": "vdc 11, 0",
      // The border gets the backdrop's colour. With another, the display shows as a thin stripe.
      "tii colours+4, $0404, 2": "&& / stz $0402 / lda #1 / sta $0403 / tii colours+2, $0404, 2",
    },
  ],
  ["no colours", "emptyPalette", /colours/, { ".word 0, $0038, $01C0": ".word 0, 0, 0" }],
  [
    "a wait with the I flag set",
    "interruptsOff cpuStuck renderingOff",
    /I flag/,
    atStart("vdc 5, 8 / : lda counter / beq :-"),
  ],
  [
    "a status read from the zero page",
    "interruptStorm renderingOff",
    /times a frame/,
    { "lda a:$0000": "lda $00", "vdc 5, $0088": "vdc 5, 8" },
  ],
  [
    "no RAM mapped",
    "memoryMap badStack renderingOff",
    /Page 1/,
    { "map 1, $F8": "map 1, 1", ...atStart("jsr selectScroll") },
  ],
];
