import { io, z80 } from "../../support/machine-code.ts";
import { sega8Video, writesFor } from "../sms/hardware.ts";

export { tone } from "../sms/hardware.ts";

export const writes = writesFor("000f", [48, 24]);

export const program = { cpu: z80, origin: 0xc400 };

// biome-ignore format: a table
export const accesses = {
  video: [...sega8Video, ["palette", 0x0a, [[io(0xbf), 10], [io(0xbf), 0xc0], [io(0xbe), 5], [io(0xbe), 5]]]],
  registers: [["read", io(0x7f), io(0x41), "H_COUNTER"]],
};

export const codeFormats = { rom: "gameGenie actionReplay raw", ram: "gameGenie actionReplay raw" };

export const writerList = { region: "ram", offset: 0, sizes: [2, 1, 1] };
