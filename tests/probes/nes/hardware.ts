import { BACKDROP, BOX, store } from "../../support/hardware.ts";
import { mos } from "../../support/machine-code.ts";

export const nesWrites = (...pairs) => ({ "sta signature+1": `&& / ${store(pairs)}` });

export const tone = {
  edits: nesWrites([0x4015, 1], [0x4000, 0xbf], [0x4001, 8], [0x4002, 253], [0x4003, 0]),
  hz: 1_789_773 / (16 * 254),
};

export const writes = {
  pictures: {
    palette: ["palette@1=12", [...BOX, "blue"]],
    "backdrop's mirror": ["palette@10=12", [...BACKDROP, "blue"]],
    map: ["nametables@42=01", [20, 20, "green"]],
    PPUSCROLL: ["2005=10 2005=00", [52, 68, "green"], [84, 68, "red"]],
    PPUCTRL: ["ppu@0=82", [...BOX, "red"]],
    PPUDATA: ["2006=3f 2006=01 2007=12 2006=00 2006=00", [...BOX, "blue"]],
    OAMDMA: ["0300=20010020 palette@11=12 2001=1e 4014=03", [36, 36, "blue"]],
  },
  tone: "4015=01 4000=bf08fd00",
  banks: { mapper: ["bus@C000=01", 0x8000, 0xb1] },
};

export const program = { cpu: mos, origin: 0x400 };

// biome-ignore format: a table
export const accesses = {
  screenOff: [[0x2000, 0], [0x2001, 0]],
  video: [
    ["nametables", 0x40, [[0x2006, 0x20], [0x2006, 0x40], [0x2007, 5]]],
    ["palette", 0x11, [[0x2006, 0x3f], [0x2006, 0x11], [0x2007, 5]]],
    ["oam", 0x41, [[0x2003, 0], [0x4014, 3]], "DMA"],
    ["oam", 0x01, [[0x2003, 0x01], [0x2004, 5]]],
  ],
  registers: [["write", 0x2005, 0x3ffd, "PPUSCROLL"], ["read", 0x2007, 0x200f, "PPUDATA"]],
};

export const codeFormats = { rom: "gameGenie raw", ram: "actionReplay raw" };

export const writerList = { region: "ram", offset: 0x200, sizes: [2, 2, 1] };
