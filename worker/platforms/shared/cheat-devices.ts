/** The code formats that several consoles share: two Game Genie encodings, and the 8-bit Action Replay. */

import { hexDigits } from "../../base/hex.ts";
import { type CodeFormat, eachLine, joinedBy, numberAt } from "../contract/code-format.ts";

const FIELDS = { address: /[A-Z]/, value: /[a-z]/, compare: /[1-8]/ };
type Fields = { address: number; value: number; compare?: number | undefined };

/**
 * `layout` has a word for each letter of a code, and names its bits from the highest. Capitals are the
 * address, small letters the value and digits the compare byte, each in order from its highest bit.
 * "!" is written as 1 and "." as 0.
 */
export function shuffledBits(alphabet: string, layout: string) {
  const words = layout.split(" ").map((word) => [...word]);
  const names = words.flat();
  const fields = Object.entries(FIELDS)
    .map(([field, pattern]) => ({
      field: field as keyof Fields,
      bits: names.filter((name) => pattern.test(name)).sort(),
    }))
    .filter(({ bits }) => bits.length > 0);
  const numberOf = (bits: string[], set: Set<string>) =>
    bits.reduce((sum, name) => sum * 2 + Number(set.has(name)), 0);
  const setIn = (bits: string[], number: number) =>
    bits.filter((_, at) => (number >> (bits.length - 1 - at)) & 1);
  return {
    decode(code: string): Fields {
      const letters = code.replace("-", "");
      const set = new Set(words.flatMap((bits, at) => setIn(bits, alphabet.indexOf(letters.charAt(at)))));
      return Object.fromEntries(fields.map(({ field, bits }) => [field, numberOf(bits, set)])) as Fields;
    },
    encode(given: Fields): string {
      const set = new Set(["!", ...fields.flatMap(({ field, bits }) => setIn(bits, given[field] ?? 0))]);
      return words.map((bits) => alphabet[numberOf(bits, set)]).join("");
    },
  };
}

export const inHalves = (letters: string): string => `${letters.slice(0, 4)}-${letters.slice(4)}`;

const COMPARE_KEY = 0xba;
const rotateLeft = (byte: number, by: number) => ((byte << by) | (byte >> (8 - by))) & 0xff;

/** The Game Boy's and the Game Gear's: VVA-AAA, or VVA-AAA-CxC. The address's top digit is last, and inverted. */
export const hexGameGenie: CodeFormat = {
  example: "00A-17B-C49",
  shape: /([\dA-F]{3})[-+]?([\dA-F]{3})(?:[-+]?([\dA-F]{3}))?/,
  tidy: joinedBy("-"),
  decode: eachLine((line) => ({
    address: ((numberAt(line, 5, 6) ^ 0xf) << 12) | numberAt(line, 2, 5),
    size: 1,
    value: numberAt(line, 0, 2),
    compare:
      line.length > "VVA-AAA".length
        ? rotateLeft((numberAt(line, 6, 7) << 4) | numberAt(line, 8, 9), 6) ^ COMPARE_KEY
        : undefined,
  })),
  encode({ address, value, compare }) {
    const digits = hexDigits(value, 2) + hexDigits(address & 0xfff, 3) + hexDigits((address >> 12) ^ 0xf, 1);
    const short = `${digits.slice(0, 3)}-${digits.slice(3)}`;
    if (compare === undefined) return short;
    const hidden = rotateLeft(compare ^ COMPARE_KEY, 2);
    // No decoder reads the middle digit. Published codes have the first again, with its top bit flipped.
    return `${short}-${[hidden >> 4, (hidden >> 4) ^ 8, hidden & 0xf].map((digit) => hexDigits(digit, 1)).join("")}`;
  },
};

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
