/** FCEUX's name lists: `$address/size#name#comment`, in `game.nes.<bank in hex>.nl` and `game.nes.ram.nl`. */

import { hexDigits } from "../../base/hex.ts";
import { dataOfSize, fromHex, type TextFormat } from "./format.ts";
import type { Label } from "./symbol-file.ts";

const ENTRY = /^\$([\da-f]{1,4})(?:\/([\da-f]{1,8}))?#([^#]*)/i;

export const fceux: TextFormat = {
  reader({ cartridge, labels, name: fileName }) {
    const bankDigits = /\.([\da-f]{1,3})\.nl$/i.exec(fileName)?.[1];
    const bank = bankDigits === undefined ? undefined : fromHex(bankDigits);
    return {
      take(line) {
        const [, address, size, name = ""] = ENTRY.exec(line) ?? [];
        // A line that starts with a backslash continues a comment.
        if (!address) return line.startsWith("\\");
        const place = cartridge.at(fromHex(address), bank);
        if (name.trim()) labels.push({ name: name.trim(), ...place, ...dataOfSize(fromHex(size)) });
        return true;
      },
    };
  },
};

export function nameListLine({ name, address, size = 1 }: Label): string {
  return `$${hexDigits(address, 4)}${size > 1 ? `/${hexDigits(size, 2)}` : ""}#${name}#`;
}

export function nameListPath(romPath: string, bank: number | undefined): string {
  return `${romPath}.${bank === undefined ? "ram" : hexDigits(bank, 1)}.nl`;
}
