import { CallError } from "../../base/errors.ts";
import { hexDigits } from "../../base/hex.ts";
import { type CheatValue, type CodeFormats, eachLine, joinedBy, numberAt } from "../contract/code-format.ts";
import { hexGameGenie } from "../shared/cheat-devices.ts";
import { BANK_SIZE } from "./header.ts";

const [SRAM, SRAM_BANK_SIZE] = [0xa000, 0x2000];
const [SWITCHED_WRAM, WRAM_BANK_SIZE] = [0xd000, 0x1000];
/** The first byte of a GameShark code. The last two types have a bank number in their low digit. */
const Type = { ANY_BANK: 0x01, SRAM_BANK: 0x80, WRAM_BANK: 0x90 } as const;

/** Decodes TTVVAAAA, which has the address's low byte first. */
function gameShark(line: string): CheatValue {
  const type = numberAt(line, 0, 2);
  const [family, bank] = [type & 0xf0, type & 0xf];
  const address = numberAt(line, 6, 8) * 256 + numberAt(line, 4, 6);
  const poke = { address, size: 1, value: numberAt(line, 2, 4) } as const;
  if (type > Type.ANY_BANK && family !== Type.SRAM_BANK && family !== Type.WRAM_BANK)
    throw new CallError(
      `its type is ${hexDigits(type, 2)}, not 00, 01, 8x or 9x. Xploder codes, which start with 0C or 0D, are not read`,
    );
  if (address < 2 * BANK_SIZE) throw new CallError("its address is in ROM, which only a Game Genie changes");
  if (family === Type.SRAM_BANK && address >= SRAM && address < SRAM + SRAM_BANK_SIZE)
    return { ...poke, region: "sram", address: bank * SRAM_BANK_SIZE + address - SRAM };
  if (family === Type.WRAM_BANK && address >= SWITCHED_WRAM && address < SWITCHED_WRAM + WRAM_BANK_SIZE)
    return { ...poke, region: "ram", address: (bank % 8 || 1) * WRAM_BANK_SIZE + address - SWITCHED_WRAM };
  return poke;
}

export const codes: CodeFormats = {
  formats: {
    gameGenie: {
      ...hexGameGenie,
      // The device can change only ROM addresses.
      encode: (poke) => (poke.address < 2 * BANK_SIZE && hexGameGenie.encode?.(poke)) || "",
    },
    gameShark: {
      example: "010238CD",
      shape: /([\dA-F]{4})-?([\dA-F]{4})/,
      tidy: joinedBy(""),
      decode: eachLine(gameShark),
      encode: ({ address, value }) =>
        [Type.ANY_BANK, value, address & 0xff, address >> 8].map((byte) => hexDigits(byte, 2)).join(""),
    },
  },
  // The core counts the interrupt enable register with high RAM.
  retroArchRam: [["ram", 0, 0x2000], ["hram"], ["ie"], ["ram", 0x2000]],
};
