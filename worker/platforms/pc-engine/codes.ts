import { CallError } from "../../base/errors.ts";
import { type CheatValue, type CodeFormats, eachLine, joinedBy, numberAt } from "../contract/code-format.ts";

/** These are addresses on the HuC6280's 21-bit physical bus. */
const [CARD_END, RAM, RAM_END] = [0x100000, 0x1f0000, 0x1f8000];

function physical(line: string): CheatValue {
  const address = numberAt(line, 0, 6);
  const byte = { size: 1, value: numberAt(line, 6, 8) } as const;
  if (address < CARD_END) return { ...byte, region: "rom", address };
  if (address >= RAM && address < RAM_END) return { ...byte, region: "ram", address: address - RAM };
  throw new CallError("its address is neither in the card nor in RAM, which starts at 1F0000");
}

/** Mednafen's codes, which use physical addresses. */
export const codes: CodeFormats = {
  formats: {
    physical: {
      example: "1F00AB:09",
      shape: /([\dA-F]{6}):([\dA-F]{2})/,
      tidy: joinedBy(":"),
      decode: eachLine(physical),
    },
  },
};
