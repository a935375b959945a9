import { type CodeFormats, eachLine, joinedBy } from "../contract/code-format.ts";
import { byteActionReplay, shuffledBits } from "../shared/cheat-devices.ts";

const LETTERS = "APZLGITYEOXUKSVN";
const PRG = 0x8000;

const short = shuffledBits(LETTERS, "afgh Hbcd .IJK LABC DMNO eEFG");
const long = shuffledBits(LETTERS, "afgh Hbcd !IJK LABC DMNO 5EFG 1678 e234");

export const codes: CodeFormats = {
  formats: {
    gameGenie: {
      example: "SXIOPO",
      shape: new RegExp(`([${LETTERS}]{4})-?([${LETTERS}]{4}|[${LETTERS}]{2})`),
      tidy: joinedBy(""),
      decode: eachLine((line) => {
        const fields = (line.length === 6 ? short : long).decode(line);
        return { ...fields, address: PRG + fields.address, size: 1 };
      }),
      encode: (poke) => (poke.compare === undefined ? short : long).encode(poke),
    },
    actionReplay: byteActionReplay("0007-5A09"),
  },
};
