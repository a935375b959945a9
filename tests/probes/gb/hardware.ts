import { BACKDROP, BOX, eachWrite } from "../../support/hardware.ts";
import { sm83 } from "../../support/machine-code.ts";

const high = eachWrite((register, value) => `ld a, #${value} / ldh (${register}), a`);
export const gbWrites = (...pairs) => ({
  ei: `${high([[0x26, 0x80], [0x24, 0x77], [0x25, 0xff], [0x12, 0], ...pairs])} / &&`,
});

export const tone = {
  edits: gbWrites([0x16, 0x80], [0x17, 0xf0], [0x18, 0xd6], [0x19, 0x86]),
  hz: 131_072 / (2048 - 0x6d6),
};

export const writes = {
  pictures: {
    tile: [`vram@10=${"00".repeat(16)}`, [...BOX, "light"]],
    map: ["9800=01", [4, 4, "dark"]],
    sprite: ["FF48=e4 FF40=93 oam@0=20200100", [28, 20, "dark"]],
    BGP: ["FF47=1b", [...BACKDROP, "dark"], [...BOX, "light"]],
    SCX: ["io@43=08", [60, 68, "dark"], [...BOX, "light"]],
  },
  tone: "FF26=80 FF24=77 FF25=ff FF12=00 FF16=80f0d686",
  banks: { mapper: ["bus@2000=02", 0x4000, 0xb2] },
};

export const program = { cpu: sm83, origin: 0xc400 };

// biome-ignore format: a table
export const accesses = {
  screenOff: [[0xff40, 0]],
  video:  [
  ["vram", 0x1700, [[0x9700, 5]]],
  ["oam", 0x90, [[0xfe90, 5]]],
],
  later: [["oam", 0x9f, [[0xff46, 0x01]], "DMA"]],
};

export const codeFormats = { rom: "gameGenie raw", ram: "gameShark raw" };

export const writerList = { region: "ram", offset: 0, sizes: [2, 2, 1] };
