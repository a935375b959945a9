/** Commands for VICE's monitor, as `ld65 -Ln`, ACME and Kick Assembler write them. */

import { hexDigits } from "../../base/hex.ts";
import { fromHex, type TextFormat } from "./format.ts";
import type { Label } from "./symbol-file.ts";

const ADD_LABEL = /^(?:al|add_label)\s+(?:c:)?\$?([\da-f]{1,8})\s+\.?([^\s;]+)/i;
/** Matches the linker's own symbols, such as ld65's `__BSS_SIZE__`. */
const LINKERS_OWN = /^__\w+__$/;

export const vice: TextFormat = {
  reader: ({ cartridge, labels }) => ({
    take(line) {
      const [, digits, name] = ADD_LABEL.exec(line) ?? [];
      if (!name) return /^(break|watch|trace)\b/i.test(line);
      const address = fromHex(digits);
      labels.push({
        name,
        ...(LINKERS_OWN.test(name) ? { address, isConstant: true } : cartridge.at(address)),
      });
      return true;
    },
  }),
};

export function viceLine({ name, address }: Label): string {
  return `al C:${hexDigits(address, 4)} .${name}`;
}
