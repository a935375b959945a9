import { BACKDROP, BOX } from "../../support/hardware.ts";
import { sm83 } from "../../support/machine-code.ts";
import * as gb from "../gb/hardware.ts";

export { tone } from "../gb/hardware.ts";

export const writes = {
  ...gb.writes,
  pictures: {
    palette: ["palette@6=007c", [...BOX, "blue"]],
    BCPD: ["FF68=80 FF69=00 FF69=7c", [...BACKDROP, "blue"]],
    sprite: ["palette@46=007c FF40=93 oam@0=20200100", [28, 20, "blue"]],
  },
  banks: { ...gb.writes.banks, SVBK: ["ram@3000=5a FF70=03", 0xd000, 0x5a] },
};

export const program = { cpu: sm83, origin: 0xc400 };

// biome-ignore format: a table
export const accesses = {
  screenOff: [[0xff40, 0]],
  video: [
    ...gb.accesses.video,
    ["palette", 0x12, [[0xff68, 0x12], [0xff69, 5]]],
    ["palette", 0x52, [[0xff6a, 0x12], [0xff6b, 5]]],
    ["vram", 0x1601, [[0xff51, 1], [0xff52, 0], [0xff53, 0x16], [0xff54, 0], [0xff55, 0]], "HDMA"],
  ],
};

export const codeFormats = { rom: "gameGenie raw", ram: "gameShark raw" };

export const writerList = { region: "ram", offset: 0, sizes: [2, 2, 1] };
