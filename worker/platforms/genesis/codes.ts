import { hexDigits } from "../../base/hex.ts";
import { type CheatValue, type CodeFormats, eachLine, numberAt } from "../contract/code-format.ts";
import { inHalves, shuffledBits } from "../shared/cheat-devices.ts";

const LETTERS = "ABCDEFGHJKLMNPRSTVWXYZ0123456789";
const WORK_RAM = 0xe00000;

const genie = shuffledBits(LETTERS, "ijklm nopIJ KLMNO PABCD EFGHd efgha bcQRS TUVWX");

/** The 68000 has no address line 0. */
const word = (address: number, value: number): CheatValue => ({ address: address & ~1, size: 2, value });

export const codes: CodeFormats = {
  formats: {
    gameGenie: {
      example: "SCRA-BJX0",
      shape: /([\dA-HJ-PR-TV-Z]{4})[-+]?([\dA-HJ-PR-TV-Z]{4})/,
      // The alphabet has no O, and lists often print one for the digit.
      tidy: (groups) => groups.join("-").replaceAll("O", "0"),
      decode: eachLine((line) => {
        const { address, value } = genie.decode(line);
        return word(address, value);
      }),
      encode: (poke) => inHalves(genie.encode(poke)),
    },
    actionReplay: {
      example: "FFFE12:0009",
      shape: /([\dA-F]{5})[-+]?([\dA-F])[:+]?([\dA-F]{4})/,
      tidy: ([first, last, value]) => `${first}${last}:${value}`,
      // In RAM, a value under $100 is one byte.
      decode: eachLine((line) => {
        const [address, value] = [numberAt(line, 0, 6), numberAt(line, 6, 10)];
        return address >= WORK_RAM && value < 0x100 ? { address, size: 1, value } : word(address, value);
      }),
      encode: ({ address, value }) => `${hexDigits(address, 6)}:${hexDigits(value, 4)}`,
    },
  },
};
