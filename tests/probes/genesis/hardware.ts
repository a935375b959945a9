import { BACKDROP, BOX } from "../../support/hardware.ts";
import { m68000 } from "../../support/machine-code.ts";

const [VDP_DATA, VDP_CONTROL] = [0xc00000, 0xc00004];
const vdpRegisters = (...words) => words.map((word) => [VDP_CONTROL, word, 2]);

export const tone = {
  edits: { "move.b #0x15, PSG": "&& / move.b #0x90, PSG" },
  hz: 3_579_545 / (32 * 0x15a),
};

export const writes = {
  pictures: {
    tile: [`vram@20=${"00".repeat(32)}`, [...BOX, "red"]],
    palette: ["palette@2=01c0", [...BOX, "blue"]],
    backdrop: ["vdp@7=01", [...BACKDROP, "green"]],
    sprite: ["oam@0=0090000000010090", [20, 20, "green"]],
    scroll: ["vsram@0=0010", [68, 52, "green"], [68, 84, "red"]],
    ports: ["C00004=c0020000 C00000=0e00", [...BOX, "blue"]],
  },
  tone: "psg@4=f00a0000",
};

export const program = { cpu: m68000, origin: 0xff1000 };

// biome-ignore format: a table
export const accesses = {
  video: [
    ["vram", 0x2000, [[VDP_CONTROL, 0x60000000, 4], [VDP_DATA, 5, 2]]],
    ["palette", 0x20, [[VDP_CONTROL, 0xc0200000, 4], [VDP_DATA, 6, 2]]],
    ["vsram", 0x10, [[VDP_CONTROL, 0x40100010, 4], [VDP_DATA, 5, 2]]],
    ["vram", 0x2102, [...vdpRegisters(0x8154, 0x8f02, 0x9304, 0x9400, 0x9580, 0x9600, 0x9700), [VDP_CONTROL, 0x61000080, 4]], "DMA"],
    ["palette", 0x32, [...vdpRegisters(0x9304, 0x9400, 0x9580, 0x9600, 0x9700), [VDP_CONTROL, 0xc0300080, 4]], "DMA"],
  ],
  later: [
    ["vram", 0x3f00, [...vdpRegisters(0x8154, 0x8f01, 0x9300, 0x9410, 0x9780), [VDP_CONTROL, 0x70000080, 4], [VDP_DATA, 0x500, 2]], "DMA"],
  ],
  registers: [["write", 0xc00011, 0xc00017, "PSG"], ["read", 0xc00008, 0xc0010c, "VDP_HV_COUNTER"]],
};

export const codeFormats = { rom: "gameGenie actionReplay raw", ram: "actionReplay raw" };

export const writerList = { region: "ram", offset: 0, sizes: [2, 4, 2] };
