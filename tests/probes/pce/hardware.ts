import { BOX, store } from "../../support/hardware.ts";
import { mos } from "../../support/machine-code.ts";

const vdc = (register, word) => [
  [0, register],
  [2, word & 0xff],
  [3, word >> 8],
];

export const tone = {
  edits: {
    "sta $0803": store([
      [0x801, 0xff],
      [0x805, 0xff],
      [0x802, 254],
      [0x803, 0],
      [0x804, 0],
      ...Array.from({ length: 32 }, (_, at) => [0x806, at < 16 ? 31 : 0]),
      [0x804, 0x9f],
    ]),
  },
  hz: 3_579_545 / (32 * 254),
};

export const writes = {
  pictures: {
    tile: [`vram@2020=${"00".repeat(16)}`, [...BOX, "red"]],
    palette: ["palette@2=0700", [...BOX, "blue"]],
    sprite: [
      `palette@202=0700 vram@4000=${"ff".repeat(32)} vdc@4=c8 vdc@22=007f oam@0=5000300000018000`,
      [24, 24, "blue"],
    ],
    BXR: ["vdc@A=1000", [52, 68, "green"], [84, 68, "red"]],
    ports: ["0402=01000700", [...BOX, "blue"]],
  },
  tone: `0801=ff 0805=ff 0802=fe0000 psg@70=${"1f".repeat(16)}${"00".repeat(16)} psg@92=9f`,
  banks: { MPR: ["mpr@5=01", 0xa000, 0xb1] },
};

export const program = { cpu: mos, origin: 0x2400 };

// biome-ignore format: a table
export const accesses = {
  video: [
    ["vram", 0x8000, [...vdc(0, 0x4000), ...vdc(2, 5)]],
    ["palette", 0x41, [[0x402, 0x20], [0x403, 0], [0x404, 5], [0x405, 1]]],
  ],
  later: [
    ["oam", 0x10, [...vdc(0x0f, 0), ...vdc(0x13, 0x4000)], "DMA"],
    ["vram", 0xa000, [...vdc(0x0f, 0), ...vdc(0x10, 0), ...vdc(0x11, 0x5000), ...vdc(0x12, 4)], "DMA"],
  ],
  registers: [["write", 0x0402, 0x07fa, "VCE_ADDRESS_LO"], ["read", 0x1000, 0x13ff, "JOYPAD"]],
};

export const writerList = { region: "ram", offset: 0x200, sizes: [2, 2, 1] };
