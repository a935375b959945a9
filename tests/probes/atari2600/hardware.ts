import { mos } from "../../support/machine-code.ts";

export const tone = { edits: { "sta AUDF0": "lda #29 / && / lda #15 / sta $19" }, hz: 31_400 / 60 };

export const writes = {
  pictures: {
    COLUPF: ["08=86", [20, 100, "blue"]],
    palette: ["palette@0=86", [4, 100, "blue"]],
    playfield: ["objects@4=0f000000", [4, 100, "green"], [20, 100, "red"]],
    player: ["palette@2=86 positions@0=3c00 objects@8=ff", [64, 100, "blue"]],
  },
  tone: "15=04 17=1d 19=0f",
  banks: { hotspot: ["bus@FFF9=00", 0xf100, 0xb1] },
};

export const program = { cpu: mos, origin: 0xa8 };

// biome-ignore format: a table
export const accesses = {
  registers: [["write", 0x09, 0x0149, "COLUBK"], ["read", 0x3c, 0x0c, "INPT4"], ["read", 0x284, 0x38c, "INTIM"]],
  romMirror: -0xe000,
};
