import { before } from "../../support/edits.ts";

const atStart = (text) => before("sta signature+1", text);
const nesFill = (high, value, count) =>
  `lda #${high} / sta $2006 / lda #0 / sta $2006 / lda #${value} / ldx #${count} / : sta $2007 / dex / bne :-`;

export default [
  ["PPUMASK left at 0", "renderingOff", /\$2001\) is \$00/, { "lda #$0A": "lda #0" }],
  [
    "only sprites on",
    "layersOff",
    /No background/,
    { "lda #$0A": "lda #$10", ...atStart("lda #$FF / ldx #0 / : sta $2004 / dex / bne :-") },
  ],
  ["a black palette", "emptyPalette", /All \d+ colours/, atStart(nesFill(0x3f, 15, 32))],
  ["ink like the backdrop", "emptyPalette", /look the same/, { "lda #$2A": "lda #$16" }],
  ["the wrong pattern table", "noTiles", /2 different tiles/, { "lda #$80": "lda #$90" }],
  ["no nametable", "emptyMap", /is tile 0/, { "lda #1": "lda #0" }],
  ["the other nametable shown", "scrolledAway", /\(0, 240\)/, { "lda #$80": "lda #$82" }],
  [
    "a wait for an NMI that is off",
    "interruptsOff cpuStuck renderingOff",
    /PPUCTRL/,
    atStart(": lda counter / beq :-"),
  ],
  ["a wait for sprite 0", "neverReady cpuStuck renderingOff", /sprite 0/, atStart(": bit $2002 / bvc :-")],
  [
    "the APU's interrupt left on",
    "interruptStorm renderingOff",
    /times a frame/,
    atStart("lda #0 / sta $4017 / cli / : lda counter / beq :-"),
  ],
  [
    "a jump into empty ROM",
    "crashed renderingOff",
    /brk/,
    { ...atStart("jmp $E000"), ".word nmi, reset, ignore": ".word nmi, reset, $E000" },
  ],
  ["a jam", "crashed renderingOff", /stops it/, atStart(".byte 2")],
  [
    "the NMI's vector at reset",
    "restarting renderingOff",
    /start-up code/,
    { ".word nmi, reset, ignore": ".word reset, reset, ignore", "lda #$0A": "lda #0" },
  ],
];
