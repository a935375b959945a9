/** The NoICE commands that SDCC's linker writes with `-j`. */

import { type LinkedSymbol, type ScopedName, scopedNameOf } from "../debug-info/sdcc/records.ts";
import { dataOfSize, fromHex, type Reading, type TextFormat } from "./format.ts";
import type { Label } from "./symbol-file.ts";

const DEFINITION = /^def\s+(\S+)\s+0x([\da-f]{1,8})\b/i;
/** With `--debug`, each instruction has a symbol: A$file$line. */
const INSTRUCTION = /^A\$([^$]+)\$/;
/** Matches the symbols that the linker makes for an area's start and length, and for a function's bank. */
const LINKERS_OWN = /^([sl]__|b_|___bank_|\.__\.)/;
const FIRST_ABSOLUTE = ".__.ABS.";
const MOST_AT_ONE_PLACE = 64;

/** Returns the name of a C variable or function as its label has it. */
export function labelNameOf({ name, routine }: ScopedName): string {
  return routine ? `_${routine}::${name}` : `_${name}`;
}

/** The linker first lists the symbols outside any area, in rising order, and then each area's labels. */
function countAbsolutes(entries: LinkedSymbol[]): number {
  if (!entries.some(({ name }) => name === FIRST_ABSOLUTE)) return 0;
  const fall = entries.findIndex(({ value }, at) => value < (entries[at - 1]?.value ?? 0));
  return fall < 0 ? entries.findLastIndex(({ name }) => LINKERS_OWN.test(name)) + 1 : fall;
}

function areasOf(entries: LinkedSymbol[]): { start: number; end: number }[] {
  const values = new Map(entries.map(({ name, value }) => [name, value]));
  return entries
    .filter(({ name }) => name.startsWith("s__") && !/^s__(HEADER|[CD]ABS)/.test(name))
    .map(({ name, value }) => ({ start: value, end: value + (values.get(`l${name.slice(1)}`) ?? 0) }));
}

export function addSdccLabels({ cartridge, labels }: Reading, entries: LinkedSymbol[]): void {
  const [absolutes, areas] = [countAbsolutes(entries), areasOf(entries)];
  const kinds = new Map<number, Label["kind"]>();
  for (const { name, value } of entries) {
    const level = scopedNameOf(name)?.level;
    if (INSTRUCTION.test(name)) kinds.set(value, "code");
    // Only a variable has a level with two parts.
    else if (level?.includes("_") && !kinds.has(value)) kinds.set(value, "data");
  }
  for (const [at, { name: symbol, value }] of entries.entries()) {
    const fromC = scopedNameOf(symbol);
    const [name, module] = [fromC ? labelNameOf(fromC) : symbol, fromC?.module];
    if (symbol.includes("$") && !module) continue;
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

export const noice: TextFormat = {
  reader(reading) {
    const entries: LinkedSymbol[] = [];
    return {
      take(text) {
        const [, name, digits] = DEFINITION.exec(text) ?? [];
        if (!name) return /^(load|file|line|s?func|endf|defs|lastfileloaded|clearlineinfo)\b/i.test(text);
        entries.push({ name, value: fromHex(digits) });
        return true;
      },
      finish() {
        reading.sdcc = { symbols: entries, modules: [], marks: [] };
        addSdccLabels(reading, entries);
      },
    };
  },
};
