/** FCEUX's name lists: `$address/size#name#comment`, in `game.nes.<bank in hex>.nl` and `game.nes.ram.nl`. */

import { hexDigits } from "../../base/hex.ts";
import { dataOfSize, fromHex, type TextFormat } from "./format.ts";
import type { Comment, CommentedLabel } from "./symbol-file.ts";

const ENTRY = /^\$([\da-f]{1,4})(?:\/([\da-f]{1,8}))?#([^#]*)#?(.*)/i;
/** Some writers close a comment with a hash, or end a line that is continued with a backslash. */
const LINE_END = /[#\\]$/;

export const fceux: TextFormat = {
  reader({ cartridge, labels, comments, name: fileName }) {
    const bankDigits = /\.([\da-f]{1,3})\.nl$/i.exec(fileName)?.[1];
    const bank = bankDigits === undefined ? undefined : fromHex(bankDigits);
    let last: Comment | undefined;
    return {
      take(line) {
        const [, address, size, name = "", remark = ""] = ENTRY.exec(line) ?? [];
        // A line that starts with a backslash continues a comment.
        if (last && line.startsWith("\\")) last.text += `\n${line.slice(1).replace(LINE_END, "")}`;
        if (!address) return line.startsWith("\\");
        const place = cartridge.at(fromHex(address), bank);
        if (name.trim()) labels.push({ name: name.trim(), ...place, ...dataOfSize(fromHex(size)) });
        last = { ...place, text: remark.replace(LINE_END, "") };
        comments.push(last);
        return true;
      },
      finish() {
        for (const comment of comments.splice(0))
          if (comment.text.trim()) comments.push({ ...comment, text: comment.text.trim() });
      },
    };
  },
};

export function nameListLine({ name, address, size = 1, comment = "" }: CommentedLabel): string {
  return `$${hexDigits(address, 4)}${size > 1 ? `/${hexDigits(size, 2)}` : ""}#${name}#${comment.replaceAll("\n", "\n\\")}`;
}

export function nameListPath(romPath: string, bank: number | undefined): string {
  return `${romPath}.${bank === undefined ? "ram" : hexDigits(bank, 1)}.nl`;
}
