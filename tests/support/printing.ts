import { variantRom } from "./variants.ts";

/**
 * The NES probe, which also prints the next of 16 letters in each frame, and a newline after the last. While `scratch`
 * is $20 the letters are small. `after` is more code for each frame.
 */
export function alphabetRom({ first = "A", after = "" } = {}) {
  const letter = `lda counter / and #15 / clc / adc #'${first}' / ora scratch / sta $4018`;
  const newline = "lda counter / and #15 / cmp #15 / bne :+ / lda #10 / sta $4018 / :";
  return variantRom("nes", { "inc counter": `${letter} / ${newline} / ${after} / &&` });
}
