/** The NoICE commands that SDCC's linker writes with `-j`. */

import { dataOfSize, fromHex, type Reading, type TextFormat } from "./format.ts";
import type { Label } from "./symbol-file.ts";

const DEFINITION = /^def\s+(\S+)\s+0x([\da-f]{1,8})\b/i;
/** `sdcc --debug` makes a symbol for each line: C$file$line$level$block. */
const C_LINE = /^C\$([^$]+)\$(\d+)\$/;
/** It also makes one for each global (G), file static (Ffile) and function static (Lfile.function). */
const C_NAME = /^(?:G|F([^$]+)|L([^$]+)\.([^$.]+))\$([^$]+)\$(\w+)\$\d+/;
/** Each instruction has a symbol too: A$file$line. */
const INSTRUCTION = /^A\$([^$]+)\$/;
/** Matches the symbols that the linker makes for an area's start and length, and for a function's bank. */
const LINKERS_OWN = /^([sl]__|b_|___bank_|\.__\.)/;
const FIRST_ABSOLUTE = ".__.ABS.";
/** The format gives no size for a line, so it extends to the next line, or at most this many bytes. */
const LONGEST_C_LINE = 64;
const MOST_AT_ONE_PLACE = 64;

interface Entry {
  name: string;
  value: number;
}

/** Returns the assembly name of the label that a debug symbol or record describes. */
export function cNameOf(symbol: string): (Pick<Label, "name" | "module"> & { level: string }) | undefined {
  const [, file, routinesFile, routine, name, level = ""] = C_NAME.exec(symbol) ?? [];
  if (!name) return undefined;
  return { name: routine ? `_${routine}::${name}` : `_${name}`, module: file ?? routinesFile, level };
}

/** The linker first lists the symbols outside any area, in rising order, and then each area's labels. */
function countAbsolutes(entries: Entry[]): number {
  if (!entries.some(({ name }) => name === FIRST_ABSOLUTE)) return 0;
  const fall = entries.findIndex(({ value }, at) => value < (entries[at - 1]?.value ?? 0));
  return fall < 0 ? entries.findLastIndex(({ name }) => LINKERS_OWN.test(name)) + 1 : fall;
}

function areasOf(entries: Entry[]): { start: number; end: number }[] {
  const values = new Map(entries.map(({ name, value }) => [name, value]));
  return entries
    .filter(({ name }) => name.startsWith("s__") && !/^s__(HEADER|[CD]ABS)/.test(name))
    .map(({ name, value }) => ({ start: value, end: value + (values.get(`l${name.slice(1)}`) ?? 0) }));
}

function addLabels({ cartridge, labels }: Reading, entries: Entry[]): void {
  const [absolutes, areas] = [countAbsolutes(entries), areasOf(entries)];
  const kinds = new Map<number, Label["kind"]>();
  for (const { name, value } of entries) {
    const level = cNameOf(name)?.level;
    if (INSTRUCTION.test(name)) kinds.set(value, "code");
    // Only a variable has a level with two parts.
    else if (level?.includes("_") && !kinds.has(value)) kinds.set(value, "data");
  }
  for (const [at, { name: symbol, value }] of entries.entries()) {
    const fromC = cNameOf(symbol);
    if (symbol.includes("$") && !fromC?.module) continue;
    const { name = symbol, module } = fromC ?? {};
    const place = cartridge.at(value);
    const isInRom = cartridge.isRom(place.address);
    // C can put a variable at a fixed address.
    const isVariable = name.startsWith("_") && !isInRom;
    if (LINKERS_OWN.test(name) || (at < absolutes && !isVariable)) {
      labels.push({ name, address: value, isConstant: true });
      continue;
    }
    const area = areas.find(({ start, end }) => value >= start && value < end);
    const kind = kinds.get(value);
    const label = { name, ...place, module, kind, size: area && area.end - value };
    if (!isInRom || kind !== "data") labels.push(label);
    else {
      // SDCC records no type for a constant. It labels everything in ROM without padding, so the gap is the size.
      const next = entries
        .slice(at + 1, at + MOST_AT_ONE_PLACE)
        .find((entry) => entry.value !== value)?.value;
      const end = area && Math.min(area.end, next !== undefined && next > value ? next : area.end);
      labels.push({ ...label, ...dataOfSize(end && end - value) });
    }
  }
}

function addLines({ cartridge, lines, sources }: Reading, entries: Entry[]): void {
  for (const { name, value } of entries) {
    const [, file, line] = C_LINE.exec(name) ?? [];
    if (!file) continue;
    const known = sources.findLastIndex((source) => source.name === file);
    const source = known < 0 ? sources.push({ name: file }) - 1 : known;
    lines.push({ ...cartridge.at(value), size: LONGEST_C_LINE, source, line: Number(line) });
  }
  // Where several lines start at one address, all but the last made no code.
  lines.sort((a, b) => b.line - a.line);
}

export const noice: TextFormat = {
  reader(reading) {
    const entries: Entry[] = [];
    return {
      take(text) {
        const [, name, digits] = DEFINITION.exec(text) ?? [];
        if (!name) return /^(load|file|line|s?func|endf|defs|lastfileloaded|clearlineinfo)\b/i.test(text);
        entries.push({ name, value: fromHex(digits) });
        return true;
      },
      finish() {
        addLabels(reading, entries);
        addLines(reading, entries);
        reading.modules = [
          ...new Set(
            entries.flatMap(({ name }) => INSTRUCTION.exec(name)?.[1] ?? cNameOf(name)?.module ?? []),
          ),
        ];
      },
    };
  },
};
