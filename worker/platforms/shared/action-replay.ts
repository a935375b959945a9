import { hexDigits } from "../../base/hex.ts";
import { type CodeFormat, eachLine, joinedBy, numberAt } from "../contract/code-format.ts";

/** The Pro Action Replay of the 8-bit consoles: 00AA-AAVV. */
export function byteActionReplay(example: string): CodeFormat {
  return {
    example,
    shape: /(00[\dA-F]{2})[-+]?([\dA-F]{4})/,
    tidy: joinedBy("-"),
    decode: eachLine((line) => ({ address: numberAt(line, 2, 6), size: 1, value: numberAt(line, 6, 8) })),
    encode: ({ address, value }) => hexDigits(address, 6) + hexDigits(value, 2),
  };
}
