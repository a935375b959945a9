import { skip } from "../../support/edits.ts";

export default [
  ["DMA left off", "renderingOff", /DISPCTL/, { cld: "&& / stz DISPCTL", "lda #$0D": "lda #$0C" }],
  ["a stopped timer", "videoSetup", /Timer 0/, { "lda #$18": "lda #0" }],
  ["no colours", "emptyPalette", /2 pens/, { "lda #$0F": "lda #0", ...skip("jsr paint") }],
  ["the other buffer shown", "nothingDrawn", /\$6000/, { "lda #>screen": "lda #$60" }],
];
