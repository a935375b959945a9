import { skip } from "../../support/edits.ts";

export default [
  ["DMA left off", "renderingOff", /CTRL/, { "lda #$40": "lda #$60" }],
  ["no DPPH", "videoSetup", /DPPH/, skip("sta DPPH")],
  ["no colours", "emptyPalette", /palettes/, skip("sta BACKGRND", "sta P0C3", "jsr paint")],
  ["an empty list", "nothingDrawn", /\$1800/, { ".byte <solid, 32 - 4, >solid, 32, 0, 0": ".byte 0, 0" }],
];
