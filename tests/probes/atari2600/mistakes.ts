import { before, skip } from "../../support/edits.ts";

export default [
  ["VBLANK left set", "renderingOff", /VBLANK/, before("lda #$44", "lda #2 / sta $01")],
  ["no VSYNC", "videoSetup", /VSYNC/, skip("sta VSYNC")],
  ["no colours", "emptyPalette", /COLUBK/, skip("sta COLUBK", "sta COLUPF")],
  ["no playfield", "nothingDrawn", /playfield/, skip("sta PF1")],
];
