import { BOX } from "../../support/hardware.ts";
import { w65816 } from "../../support/machine-code.ts";

/** Through the sound CPU's boot ROM, which stores any bytes, and so reaches the DSP by $F2 and $F3. */
function snesUpload(blocks) {
  const wait = ": cmp $2140 / bne :-";
  const block = ([address, ...bytes], at) => [
    `ldx #${address} / stx $2142 / lda #1 / sta $2141 / lda #${at === 0 ? 0xcc : 0x40} / sta $2140 / ${wait}`,
    ...bytes.map((byte, index) => `lda #${byte} / sta $2141 / lda #${index} / sta $2140 / ${wait}`),
  ];
  return [`lda #$AA / ${wait}`, ...blocks.flatMap(block)].join(" / ");
}
const LOOPED_SQUARE = [0xb3, 0x77, 0x77, 0x77, 0x77, 0x99, 0x99, 0x99, 0x99];
const DSP = {
  108: 0x20,
  92: 0,
  93: 2,
  0: 0x7f,
  1: 0x7f,
  2: 0,
  3: 4,
  4: 0,
  5: 0,
  7: 0x7f,
  12: 0x7f,
  28: 0x7f,
  44: 0,
  60: 0,
  61: 0,
  45: 0,
};
const snesDma = (port, mode = 0) =>
  [mode, port, 0x00, 0x80, 0x00, 2, 0].map((value, at) => [0x4300 + at, value]).concat([[0x420b, 1]]);

export const tone = {
  edits: {
    "put TM, 1": `&& / ${snesUpload([
      [0x200, 0, 3, 0, 3],
      [0x300, ...LOOPED_SQUARE],
      ...Object.entries(DSP).map((pair) => [0xf2, ...pair]),
      [0xf2, 0x4c, 1],
    ])}`,
  },
  hz: 32_040 / 4 / 16,
};

export const writes = {
  pictures: {
    tile: [`vram@10=${"00".repeat(16)}`, [...BOX, "red"]],
    palette: ["palette@2=007c", [...BOX, "blue"]],
    sprite: [`palette@102=007c vram@40=${"ff00".repeat(8)} oam@4=10100230 212C=11`, [20, 20, "blue"]],
    BG1HOFS: ["210D=08 210D=00", [60, 68, "green"], [...BOX, "red"]],
    TM: ["ppu@2C=00", [...BOX, "red"]],
    DMA: ["7E0100=007c 2121=01 4300=002200017e0200 420B=01", [...BOX, "blue"]],
  },
  tone: "aram@200=00030003 aram@300=b37777777799999999 dsp@6C=20 dsp@5C=0002 dsp@0=7f7f00040000007f dsp@C=7f dsp@1C=7f dsp@2C=00 dsp@3C=0000 dsp@2D=00 dsp@4C=01",
};

export const program = { cpu: w65816, origin: 0x7e1000 };

// biome-ignore format: a table
export const accesses = {
  screenOff: [[0x2100, 0x80]],
  video: [
    ["vram", 0x8000, [[0x2116, 0], [0x2117, 0x40], [0x2118, 5]]],
    ["palette", 0x80, [[0x2121, 0x40], [0x2122, 5], [0x2122, 5]]],
    ["oam", 0x40, [[0x2102, 0x20], [0x2103, 0], [0x2104, 5], [0x2104, 5]]],
    ["oam", 0x204, [[0x2102, 2], [0x2103, 1], [0x2104, 5]]],
    ["vram", 0x8010, [[0x2116, 8], [0x2117, 0x40], ...snesDma(0x18, 1)], "DMA"],
    ["palette", 0x90, [[0x2121, 0x48], ...snesDma(0x22)], "DMA"],
    ["oam", 0x51, [[0x2102, 0x28], [0x2103, 0], ...snesDma(0x04)], "DMA"],
  ],
  registers: [["write", 0x2121, 0x802121, "CGADD"], ["write", 0x2141, 0x3f217d, "APUIO1"], ["read", 0x213f, 0x80213f, "STAT78"]],
  romMirror: 0x800000,
};

export const codeFormats = { rom: "gameGenie actionReplay raw", ram: "gameGenie actionReplay raw" };

export const writerList = { region: "ram", offset: 0x200, sizes: [2, 2, 1] };
