/** Reads the `.cht` files of RetroArch, Snes9x and bsnes. */
import { CallError, quote } from "../../base/errors.ts";
import { parseNumber } from "../../base/expressions/address.ts";
import { linesOf } from "../../base/text.ts";
import { RETROARCH_KEYS, type RetroArchCheat, RetroArchType, spellRetroArch } from "./retroarch-cheat.ts";

interface ChtEntry {
  /** The line that holds the code, counted from 1. */
  line: number;
  code: string;
  name: string | undefined;
  enabled: boolean;
}

export interface BadLine {
  line: number;
  reason: string;
}

type ChtFile = { entries: ChtEntry[]; bad: BadLine[] };
type Settings = Map<string, { line: number; value: string }>;

const BLANK_OR_COMMENT = /^($|#|;|\/\/)/;
const RETROARCH_SETTING = /^cheat(\d+)_(\w+)\s*=\s*(.*)$/i;
const SNES9X_FIELD = /^(name|description|code|enabled?)\s*(?:[:=]\s*(.*))?$/i;
const BOOLEANS: Record<string, number> = { true: 1, false: 0 };

/** RetroArch's count of cheats is ignored too, because real files often have it wrong. */
const isIgnored = (line: string) => BLANK_OR_COMMENT.test(line) || /^cheats\s*=/i.test(line);
const startsSnes9xCheat = (line: string) => /^cheat$/i.test(line);

function unquoted(text: string): string {
  return (/^"(.*?)"\s*(?:#.*)?$/.exec(text)?.[1] ?? text.replace(/^"|\s+#.*/g, "")).trim();
}

function numberIn(settings: Settings, key: string, bad: BadLine[]): number | undefined {
  const { line = 0, value } = settings.get(key) ?? {};
  if (value === undefined) return undefined;
  const number = BOOLEANS[value.toLowerCase()] ?? parseNumber(value);
  if (typeof number === "number" && number >= 0 && number < 2 ** 32) return number;
  bad.push({ line, reason: `${quote(value)} is not a value for "${key}".` });
  return undefined;
}

/** Skips an entry with no code, which is a heading, and one that only makes the controller rumble. */
function readRetroArch(lines: string[]): ChtFile {
  const byIndex = new Map<number, Settings>();
  const bad: BadLine[] = [];
  for (const [at, text] of lines.entries()) {
    if (isIgnored(text)) continue;
    const [, index, key = "", value = ""] = RETROARCH_SETTING.exec(text) ?? [];
    if (index === undefined) {
      bad.push({ line: at + 1, reason: `${quote(text)} is not a setting such as cheat0_code = "…".` });
      continue;
    }
    const settings: Settings = byIndex.get(Number(index)) ?? new Map();
    byIndex.set(Number(index), settings.set(key.toLowerCase(), { line: at + 1, value: unquoted(value) }));
  }

  const entries: ChtEntry[] = [];
  let tests: string[] = [];
  for (const [, settings] of [...byIndex].sort(([a], [b]) => a - b)) {
    const name = settings.get("desc")?.value || undefined;
    const enabled = numberIn(settings, "enable", bad) === 1;
    const { line = 0, value: code } = settings.get("code") ?? {};
    if (numberIn(settings, "handler", bad) !== 1) {
      if (code) entries.push({ line, code, name, enabled });
      continue;
    }
    const faults = bad.length;
    const cheat: Partial<RetroArchCheat> = Object.fromEntries(
      RETROARCH_KEYS.map((key) => [key, numberIn(settings, key, bad)]),
    );
    if (cheat.cheat_type === RetroArchType.RUMBLE_ONLY) continue;
    const codes = [...tests, spellRetroArch(cheat)];
    // A test governs the next entry, so the two are one cheat.
    tests = (cheat.cheat_type ?? 0) >= RetroArchType.FIRST_TEST ? codes : [];
    if (tests.length === 0 && bad.length === faults)
      entries.push({ line: settings.get("address")?.line ?? line, code: codes.join("+"), name, enabled });
  }
  return { entries, bad };
}

/** Snes9x and bsnes write a line `cheat`, then indented lines `name:`, `code:` and perhaps `enable`. */
function readSnes9x(lines: string[]): ChtFile {
  if (lines.some((line) => /^cartridge\b/i.test(line)))
    throw new CallError(
      "This is Snes9x's database of every game's cheats. Save one game's from Snes9x first.",
    );
  const entries: ChtEntry[] = [];
  const bad: BadLine[] = [];
  for (const [at, text] of lines.entries()) {
    if (BLANK_OR_COMMENT.test(text)) continue;
    const [, key = "", value = ""] = SNES9X_FIELD.exec(text) ?? [];
    const entry = entries.at(-1);
    if (startsSnes9xCheat(text)) entries.push({ line: at + 1, code: "", name: undefined, enabled: false });
    else if (!entry || key === "")
      bad.push({ line: at + 1, reason: `${quote(text)} is not a cheat's "name:", "code:" or "enable".` });
    else if (/^code/i.test(key)) Object.assign(entry, { line: at + 1, code: value });
    else if (/^enable/i.test(key)) entry.enabled = value.toLowerCase() !== "false";
    else entry.name = value || undefined;
  }
  return { entries: entries.filter(({ code }) => code !== ""), bad };
}

export function readCht(bytes: Uint8Array): ChtFile {
  const lines = linesOf(bytes);
  if (lines.some(startsSnes9xCheat)) return readSnes9x(lines);
  if (lines.some((line) => RETROARCH_SETTING.test(line)) || lines.every(isIgnored))
    return readRetroArch(lines);
  throw new CallError(
    'This is not a cheat file that romtab reads. Those are RetroArch\'s (cheat0_code = "…") and the text files of Snes9x and bsnes ("cheat", then "code: …"). Another program\'s codes can be applied one by one.',
  );
}
