import { before } from "../../support/edits.ts";

const atStart = (text) => before("frame:", text);
const c64Hidden = (text) => atStart(`lda #$0B / sta $D011 / ${text}`);

export default [
  ["the display off", "renderingOff", /\$0B/, c64Hidden("")],
  ["a mode that is not one", "videoSetup", /only black/, atStart("lda #$7B / sta $D011")],
  ["ink like the background", "emptyPalette", /colour, 2/, { "lda #GREEN": "lda #RED" }],
  ["only spaces, in a border", "emptyMap", /character 32/, { "lda #$A0": "inc $D020 / lda #$20" }],
  [
    "a raster interrupt never acknowledged",
    "interruptStorm renderingOff",
    /0xFF48/,
    c64Hidden("lda #1 / sta $D01A / cli"),
  ],
  [
    "the KERNAL banked out",
    "memoryMap crashed renderingOff",
    /KERNAL/,
    c64Hidden("lda #$35 / sta $01 / cli / : jmp :-"),
  ],
];
