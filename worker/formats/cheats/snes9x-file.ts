/** Snes9x's and bsnes's `.cht` files: a line `cheat`, then indented lines `name:`, `code:` and perhaps `enable`. */
import { CallError, quote } from "../../base/errors.ts";
import type { BadLine, ChtEntry } from "./cht-entry.ts";

const FIELD = /^(name|description|code|enabled?)\s*(?:[:=]\s*(.*))?$/i;
const IGNORED = /^($|#|;|\/\/)/;

export const startsCheat = (line: string) => /^cheat$/i.test(line);

export function readSnes9x(lines: string[]): { entries: ChtEntry[]; bad: BadLine[] } {
  if (lines.some((line) => /^cartridge\b/i.test(line)))
    throw new CallError(
      "This is Snes9x's database of every game's cheats. Save one game's from Snes9x first.",
    );
  const entries: ChtEntry[] = [];
  const bad: BadLine[] = [];
  for (const [at, text] of lines.entries()) {
    if (IGNORED.test(text)) continue;
    const [, key = "", value = ""] = FIELD.exec(text) ?? [];
    const entry = entries.at(-1);
    if (startsCheat(text)) entries.push({ line: at + 1, code: "", name: undefined, enabled: false });
    else if (!entry || key === "")
      bad.push({ line: at + 1, reason: `${quote(text)} is not a cheat's "name:", "code:" or "enable".` });
    else if (/^code/i.test(key)) Object.assign(entry, { line: at + 1, code: value });
    else if (/^enable/i.test(key)) entry.enabled = value.toLowerCase() !== "false";
    else entry.name = value || undefined;
  }
  return { entries: entries.filter(({ code }) => code !== ""), bad };
}
