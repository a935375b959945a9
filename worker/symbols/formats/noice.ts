/** The NoICE commands that SDCC's linker writes with `-j`. */
import { fromHex, type TextFormat } from "./format.ts";

const DEFINITION = /^def\s+(\S+)\s+0x([\da-f]{1,8})\b/i;
/** `sdcc --debug` makes a symbol for each line: C$file$line$level$block. */
const C_LINE = /^C\$([^$]+)\$(\d+)\$/;
/** An area's start and length, and a function's bank. */
const LINKERS_OWN = /^([sl]__|b_|___bank_|\.__\.)/;
/** The format gives a line no size, so it reaches the next one, or this far. */
const LONGEST_C_LINE = 64;

export const noice: TextFormat = {
  name: "SDCC",
  sign: DEFINITION,
  reader: ({ cartridge, labels, lines, sources }) => ({
    take(text) {
      const [, name, digits] = DEFINITION.exec(text) ?? [];
      if (!name) return /^(load|file|line|s?func|endf|defs|lastfileloaded|clearlineinfo)\b/i.test(text);
      const address = fromHex(digits);
      const [, file, line] = C_LINE.exec(name) ?? [];
      if (file) {
        const known = sources.findLastIndex((source) => source.name === file);
        const source = known < 0 ? sources.push({ name: file }) - 1 : known;
        lines.push({ ...cartridge.at(address), size: LONGEST_C_LINE, source, line: Number(line) });
      } else if (!name.includes("$"))
        labels.push({
          name,
          ...(LINKERS_OWN.test(name) ? { address, isConstant: true } : cartridge.at(address)),
        });
      return true;
    },
    // Where several lines start at one address, all but the last made no code.
    finish: () => void lines.sort((a, b) => b.line - a.line),
  }),
};
