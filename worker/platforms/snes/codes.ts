import { hexDigits } from "../../base/hex.ts";
import { type CodeFormats, eachLine, joinedBy, numberAt } from "../contract/code-format.ts";
import { inHalves, shuffledBits } from "../shared/cheat-devices.ts";

const genie = shuffledBits("DF4709156BC8A23E", "abcd efgh IJKL QRST OPAB CDUV WXEF GHMN");

/** Both formats have eight hex digits, and only the hyphen tells them apart. */
export const codes: CodeFormats = {
  formats: {
    gameGenie: {
      example: "C222-D4DD",
      shape: /([\dA-F]{4})-([\dA-F]{4})/,
      tidy: joinedBy("-"),
      decode: eachLine((line) => ({ ...genie.decode(line), size: 1 })),
      encode: (poke) => inHalves(genie.encode(poke)),
    },
    actionReplay: {
      example: "7E0DBE63",
      shape: /([\dA-F]{6})\+?([\dA-F]{2})/,
      tidy: joinedBy(""),
      decode: eachLine((line) => ({ address: numberAt(line, 0, 6), size: 1, value: numberAt(line, 6, 8) })),
      encode: ({ address, value }) => hexDigits(address, 6) + hexDigits(value, 2),
    },
  },
};
