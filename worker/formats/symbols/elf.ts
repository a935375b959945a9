/** Makes labels of an ELF file's symbol table, and adds the lines, types and functions that its DWARF gives. */

import { CallError, quote } from "../../base/errors.ts";
import { DamagedDwarf, UnreadableDwarf } from "../debug-info/dwarf/cursor.ts";
import type { Global } from "../debug-info/dwarf/globals.ts";
import { type DebugInfo, readDwarf } from "../debug-info/dwarf/read-dwarf.ts";
import {
  Elf,
  type ElfSection,
  type ElfSymbol,
  EM_ARM,
  ET_REL,
  SHF_ALLOC,
  SHF_EXECINSTR,
  SHN_ABS,
  SHN_UNDEF,
  STT_FILE,
  STT_FUNC,
  STT_OBJECT,
} from "../programs/elf.ts";
import { matchGlobals, nameStatics, sourceNames, typedData } from "./elf-names.ts";
import { dataOfSize, moduleName, type Reading } from "./format.ts";
import type { CodeMark, Label } from "./symbol-file.ts";

const MAPPING_SYMBOLS: Record<string, CodeMark["kind"]> = { $a: "arm", $t: "thumb", $d: "data" };
/** Linker scripts mark where sections start and end. These are not the names of what follows. */
const BOUNDARY = /^(_(edata|etext|end|stack)|__\w+_(start|end)_*|__end__)$/;

/** A label from assembly has no type. On the ARM, `$a`, `$t` and `$d` mark where code and data start. */
function untypedKind(
  { value, section }: ElfSymbol,
  { flags }: ElfSection,
  marks: ElfSymbol[],
): Label["kind"] {
  if (!(flags & SHF_EXECINSTR)) return "data";
  const mark = marks.findLast((each) => each.section === section && each.value <= value);
  return mark?.name.startsWith("$d") ? "data" : "code";
}

function addLabels(
  reading: Reading,
  symbols: ElfSymbol[],
  sections: ElfSection[],
  { globals = [], types = [] }: Partial<DebugInfo> = {},
): void {
  const { cartridge, labels } = reading;
  const matches = matchGlobals(symbols, globals, types);
  nameStatics(symbols, matches);
  const described = new Map<Label, Global>();
  const marks = symbols.filter(({ name }) => /^\$[atd]/.test(name)).sort((a, b) => a.value - b.value);
  let file: string | undefined;
  for (const symbol of symbols) {
    const { name, value, size, type } = symbol;
    if (type === STT_FILE) file = name && moduleName(name);
    // The types above STT_FUNC name sections and files.
    if (type > STT_FUNC || symbol.section === SHN_UNDEF || !name || name.startsWith("$")) continue;
    const section = symbol.section === SHN_ABS ? undefined : sections[symbol.section];
    if (!section || !(section.flags & SHF_ALLOC) || BOUNDARY.test(name)) {
      labels.push({ name, address: value, isConstant: true });
      continue;
    }
    const place = cartridge.at(value);
    const reach = size || Math.max(1, section.address + section.size - value);
    const label = { name, ...place, size: reach, module: symbol.isLocal ? file : undefined };
    const global = matches.get(symbol);
    const id = global?.type;
    if (type === STT_FUNC) labels.push({ ...label, kind: "code" });
    else if (type === STT_OBJECT && size > 0)
      labels.push({ ...label, ...(id === undefined ? dataOfSize(size) : typedData(size, types, id)) });
    else {
      const isInRom = cartridge.isRom(place.address);
      const kind = isInRom ? undefined : untypedKind(symbol, section, marks);
      labels.push({ ...label, kind, ...(kind === "data" && dataOfSize(size)) });
    }
    if (global) described.set(labels.at(-1) as Label, global);
  }
  // Listings show the first label of an address.
  reading.labels = [...sourceNames(labels, described), ...labels];
}

/** A mapping symbol applies until the next one, and a function's Thumb bit applies for the function's length. */
function addMarks({ cartridge, marks }: Reading, symbols: ElfSymbol[], sections: ElfSection[]): void {
  for (const { name, value, size, type, isThumb, section: index } of symbols) {
    const section = sections[index];
    if (!section || !(section.flags & SHF_ALLOC)) continue;
    const kind = name.startsWith("$") ? MAPPING_SYMBOLS[name.slice(0, 2)] : undefined;
    if (kind) marks.push({ kind, ...cartridge.at(value), size: section.address + section.size - value });
    else if (type === STT_FUNC)
      marks.push({ kind: isThumb ? "thumb" : "arm", ...cartridge.at(value), size: size || 1 });
  }
}

/** The names are of use without DWARF that is of a kind which romtab does not read. */
function debugInfoOf(elf: Elf, symbols: ElfSymbol[], name: string, notes: string[]): DebugInfo | undefined {
  try {
    return readDwarf(elf, symbols);
  } catch (error) {
    if (error instanceof DamagedDwarf)
      throw new CallError(
        `The debug information in ${quote(name)} is damaged: ${error.message}. Build it again, or keep the names alone with "objcopy --strip-debug".`,
      );
    if (!(error instanceof UnreadableDwarf)) throw error;
    notes.push(`${quote(name)} gives no lines or types, because its debug information ${error.message}.`);
    return undefined;
  }
}

function addDebugInfo(reading: Reading, debugInfo: DebugInfo, notes: string[]): void {
  const { lines, sources, types, routines, hasOverlays } = debugInfo;
  const { cartridge } = reading;
  reading.lines = lines.map((line) => ({ ...line, ...cartridge.at(line.address) }));
  reading.sources = sources.map(({ name }) => ({ name }));
  reading.sourcePaths = sources;
  if (types.length > 1) reading.types = types;
  if (routines.length > 0)
    reading.routines = routines.map((routine) => ({ ...routine, ...cartridge.at(routine.address) }));
  if (hasOverlays)
    notes.push(
      `${quote(reading.name)} has overlays. Code that shares its addresses with other code has no lines.`,
    );
}

function readTable(reading: Reading, bytes: Uint8Array, notes: string[]): void {
  const refuse = (why: string) => new CallError(`${quote(reading.name)} ${why}`);
  const elf = Elf.open(bytes);
  if (!elf) throw refuse("is a 64-bit program, and so not a console's.");
  const { type, machine } = elf.header ?? {};
  if (type === ET_REL) throw refuse("is an object file, with no addresses yet. Give the linked one.");
  const symbols = elf.symbols();
  if (!symbols) throw refuse("has no symbol table. Link it without -s, and do not strip it.");
  if (machine === EM_ARM) addMarks(reading, symbols, elf.sections);
  const debugInfo = debugInfoOf(elf, symbols, reading.name, notes);
  if (debugInfo) addDebugInfo(reading, debugInfo, notes);
  addLabels(reading, symbols, elf.sections, debugInfo);
}

export function readElf(reading: Reading, bytes: Uint8Array, notes: string[]): void {
  try {
    readTable(reading, bytes, notes);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new CallError(`${quote(reading.name)} is an ELF file that is cut off or damaged. Build it again.`);
  }
}
