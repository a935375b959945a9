import { store } from "../../support/hardware.ts";
import { mos } from "../../support/machine-code.ts";

export const tone = {
  edits: {
    "sta $D400": store([
      [0xd418, 15],
      [0xd400, 0x45],
      [0xd401, 0x1d],
      [0xd405, 0],
      [0xd406, 0xf0],
      [0xd404, 0x11],
    ]),
  },
  hz: (0x1d45 * 985_248) / 2 ** 24,
};

export const writes = {
  pictures: {
    border: ["D020=06", [4, 4, "blue"]],
    colour: ["D948=f6", [100, 103, "blue"]],
    background: ["vic@21=06", [60, 60, "blue"]],
    sprite: [`2000=${"ff".repeat(63)} 07F8=80 D000=4040 D027=06 D015=01`, [80, 58, "blue"]],
    "VIC bank": ["cia2@0=02", [100, 103, "red"]],
  },
  tone: "D418=0f D400=451d D405=00f0 D404=11",
  banks: { "processor port": ["A000=5a 01=36", 0xa000, 0x5a] },
};

export const program = { cpu: mos, origin: 0xc000 };

// biome-ignore format: a table
export const accesses = {
  registers: [["write", 0xd020, 0xd3e0, "EXTCOL"], ["read", 0xdc04, 0xdcf4, "CIA1_TALO"]],
};
