import { eachWrite } from "../../support/hardware.ts";
import { arm } from "../../support/machine-code.ts";

const halfwords = eachWrite((offset, value) => `ldr r0, =${value} / strh r0, [r5, #${offset}]`);
const gbaDma = (to, control) => [
  [0x040000d4, 0x08000000, 4],
  [0x040000d8, to, 4],
  [0x040000dc, control, 4],
];

export const tone = {
  edits: {
    "str r0, [r5, #WAVE_RAM]": halfwords([
      [0x84, 0x80],
      [0x80, 0xff77],
      [0x82, 2],
      [0x68, 0xf080],
      [0x6c, 0x86d6],
    ]),
    ".org 0x200": "",
    ".org 0x210": ".balign 4",
  },
  hz: 131_072 / (2048 - 0x6d6),
};

export const writes = {
  pictures: {
    bitmap: ["6000F15=01", [21, 16, "green"], [20, 16, "red"]],
    palette: ["5000002=007c", [64, 64, "blue"]],
    sprite: [
      `4000000=4414 palette@202=007c vram@14000=${"11".repeat(32)} oam@0=100010000002`,
      [20, 20, "blue"],
    ],
    BG2X: ["4000028=00200000", [32, 64, "green"], [64, 64, "red"]],
  },
  tone: "4000084=8000 4000080=77ff0200 4000068=80f0 io@6C=d686",
};

export const program = { cpu: arm, origin: 0x03001000 };

// biome-ignore format: a table
export const accesses = {
  video: [
    ...[["palette", 5], ["vram", 6], ["oam", 7]].flatMap(([region, area]) => [
      [region, 0x300, [[(area << 24) + 0x300, 5, 2]]],
      [region, 0x312, [[(area << 24) + 0x310, 5, 4]]],
      [region, 0x320, gbaDma((area << 24) + 0x320, 0x84000001), "DMA"],
    ]),
    ["vram", 0x330, [[0x06000330, 5]]],
  ],
  later: [["vram", 0x400, gbaDma(0x06000400, 0x94000001), "DMA"]],
  romMirror: 0x02000000,
};

export const codeFormats = {
  rom: "codeBreaker gameShark actionReplay raw",
  ram: "codeBreaker gameShark actionReplay raw",
};

export const writerList = { region: "iwram", offset: 0, sizes: [4, 4, 4] };
