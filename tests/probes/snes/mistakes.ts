import { before } from "../../support/edits.ts";

const atStart = (text) => before("put TM, 1", text);

export default [
  [
    "forced blank",
    "renderingOff",
    /\$8F/,
    { "sta register": "&& / .if register = INIDISP / ora #$80 / sta register / .endif" },
  ],
  [
    "no brightness",
    "fadedOut",
    /brightness/,
    { "lda #value": ".if register = INIDISP / lda #value & $80 / .else / && / .endif" },
  ],
  ["no layer", "layersOff", /212C/, { "put TM, 1": "put TM, 0" }],
  ["the colour window", "videoSetup", /CGWSEL/, atStart("put $2130, $C0")],
  ["tiles at another address", "noTiles", /different tiles/, atStart("put $210B, 4")],
  [
    "a wait for the sound CPU",
    "neverReady cpuStuck renderingOff layersOff",
    /sound CPU/,
    atStart("lda #$CC / : cmp $2140 / bne :-"),
  ],
  ["WAI with no NMI", "interruptsOff cpuStuck renderingOff layersOff", /NMITIMEN/, atStart("wai")],
  ["no XCE", "crashed fadedOut layersOff", /emulation mode/, { xce: "", "ldx #$1FFF": "ldx #$00FF" }],
];
