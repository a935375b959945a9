import { eachWrite } from "../../support/hardware.ts";
import { io, z80 } from "../../support/machine-code.ts";

const out = eachWrite((port, value) => `ld a, #${value} / out (${port}), a`);
/** The probe keeps setting the period of the first channel, to 0x15A. */
export const smsWrites = (...pairs) => ({ ei: `${out(pairs)} / &&` });
export const psg = (...bytes) => bytes.map((byte) => [0x7f, byte]);

export const writesFor = (blue, [left, top]) => ({
  pictures: {
    tile: [`vram@20=${"00".repeat(32)}`, [68 - left, 68 - top, "red"]],
    palette: [`palette@2=${blue}`, [68 - left, 68 - top, "blue"]],
    sprite: [
      `palette@22=${blue} vram@2020=${"ff000000".repeat(8)} oam@0=27d0 oam@80=8001`,
      [132 - left, 44 - top, "blue"],
    ],
    "name table": ["vdp@2=f1", [68 - left, 68 - top, "red"]],
    "control port": ["100BF=10 100BF=88", [68 - left, 68 - top, "red"], [100 - left, 68 - top, "green"]],
  },
  tone: "1007F=90",
  banks: { mapper: ["FFFE=03", 0x4000, 0xb3] },
});

// biome-ignore format: a table
export const sega8Video = [
  ["vram", 0x2000, [[io(0xbf), 0], [io(0xbf), 0x60], [io(0xbe), 5]]],
  ["oam", 0x10, [[io(0xbf), 0xff], [io(0xbf), 0x85], [io(0xbf), 0x10], [io(0xbf), 0x7f], [io(0xbe), 5]]],
];

export const tone = { edits: smsWrites(...psg(0x90)), hz: 3_579_545 / (32 * 0x15a) };

export const writes = writesFor("3000", [0, 0]);

export const program = { cpu: z80, origin: 0xc400 };

// biome-ignore format: a table
export const accesses = {
  video: [...sega8Video, ["palette", 0x0a, [[io(0xbf), 5], [io(0xbf), 0xc0], [io(0xbe), 5]]]],
  registers: [["write", io(0xbe), io(0x80), "VDP_DATA"], ["write", io(0x7f), io(0x40), "PSG"], ["read", io(0xdc), io(0xc0), "IO_PORT_A"]],
};

export const codeFormats = { rom: "gameGenie actionReplay raw", ram: "gameGenie actionReplay raw" };

export const writerList = { region: "ram", offset: 0, sizes: [2, 1, 1] };
