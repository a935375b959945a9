/** Reads `.cht` files. RetroArch's are lines of `cheatN_key = value`. */
import { CallError, quote } from "../../base/errors.ts";
import { parseNumber } from "../../base/expressions/address.ts";
import { linesOf } from "../../base/text.ts";
import type { BadLine, ChtEntry } from "./cht-entry.ts";
import { RETROARCH_KEYS, type RetroArchCheat, RetroArchType, spellRetroArch } from "./retroarch-cheat.ts";
import { readSnes9x, startsCheat } from "./snes9x-file.ts";

export type { BadLine };

type Settings = Map<string, { line: number; value: string }>;

const SETTING = /^cheat(\d+)_(\w+)\s*=\s*(.*)$/i;
/** Comments, and the count, which real files often have wrong. */
const IGNORED = /^($|#|;|\/\/|cheats\s*=)/i;
const TRUTH: Record<string, number> = { true: 1, false: 0 };

function unquoted(text: string): string {
  return (/^"(.*?)"\s*(?:#.*)?$/.exec(text)?.[1] ?? text.replace(/^"|\s+#.*/g, "")).trim();
}

function numberIn(settings: Settings, key: string, bad: BadLine[]): number | undefined {
  const { line = 0, value } = settings.get(key) ?? {};
  if (value === undefined) return undefined;
  const number = TRUTH[value.toLowerCase()] ?? parseNumber(value);
  if (typeof number === "number" && number >= 0 && number < 2 ** 32) return number;
  bad.push({ line, reason: `${quote(value)} is not a value for "${key}".` });
  return undefined;
}

/** An entry with no code is a heading, and one that only shakes the controller has nothing to do here. */
function readRetroArch(lines: string[]): { entries: ChtEntry[]; bad: BadLine[] } {
  const byIndex = new Map<number, Settings>();
  const bad: BadLine[] = [];
  for (const [at, text] of lines.entries()) {
    if (IGNORED.test(text)) continue;
    const [, index, key = "", value = ""] = SETTING.exec(text) ?? [];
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

export function readCht(bytes: Uint8Array): { entries: ChtEntry[]; bad: BadLine[] } {
  const lines = linesOf(bytes);
  if (lines.some(startsCheat)) return readSnes9x(lines);
  if (lines.some((line) => SETTING.test(line)) || lines.every((line) => IGNORED.test(line)))
    return readRetroArch(lines);
  throw new CallError(
    'This is not a cheat file that romtab reads. Those are RetroArch\'s (cheat0_code = "…") and the text files of Snes9x and bsnes ("cheat", then "code: …"). Another program\'s codes can be applied one by one.',
  );
}
