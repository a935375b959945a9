/** Makes labels of an ELF file's symbol table, with the types that its DWARF gives. */

import { CallError, quote } from "../../base/errors.ts";
import { DamagedDwarf, UnreadableDwarf } from "../debug-info/dwarf/cursor.ts";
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
  textAt,
} from "../programs/elf.ts";
import { variablesOf } from "./dwarf.ts";
import { dataOfSize, dataOfType, moduleName, type Reading } from "./format.ts";
import { type CodeMark, type Label, NUMBERED_STATIC } from "./symbol-file.ts";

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

/** GCC renumbers a function's statics in each build, as in `phase.0`. This gives them stable names. */
function nameStatics(symbols: ElfSymbol[], routineAt: (address: number) => string | undefined): void {
  const lasting = symbols.map(({ name, type, value }) => {
    const [, plain] = (type === STT_OBJECT && NUMBERED_STATIC.exec(name)) || [];
    return plain === undefined ? name : [routineAt(value) ?? [], plain].flat().join("::");
  });
  const counts = new Map<string, number>();
  for (const name of lasting) counts.set(name, (counts.get(name) ?? 0) + 1);
  for (const [at, symbol] of symbols.entries())
    if (counts.get(lasting[at] as string) === 1) symbol.name = lasting[at] as string;
}

function addLabels(
  { cartridge, labels }: Reading,
  symbols: ElfSymbol[],
  sections: ElfSection[],
  variables: ReturnType<typeof variablesOf>,
): void {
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
    const variable = variables.get(value);
    if (type === STT_FUNC) labels.push({ ...label, kind: "code" });
    else if (type === STT_OBJECT && size > 0)
      labels.push({ ...label, ...(variable ? dataOfType(size, variable.isSigned) : dataOfSize(size)) });
    else {
      const isInRom = cartridge.isRom(place.address);
      const kind = isInRom ? undefined : untypedKind(symbol, section, marks);
      labels.push({ ...label, kind, ...(kind === "data" && dataOfSize(size)) });
    }
  }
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
function debugInfoOf(elf: Elf, name: string, notes: string[]): DebugInfo | undefined {
  try {
    return readDwarf(elf);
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

function addDebugInfo(reading: Reading, { lines, sources, hasOverlays }: DebugInfo, notes: string[]): void {
  const { cartridge } = reading;
  reading.lines = lines.map((line) => ({ ...line, ...cartridge.at(line.address) }));
  reading.sources = sources.map(({ name }) => ({ name }));
  reading.sourcePaths = sources;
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
  const debugInfo = debugInfoOf(elf, reading.name, notes);
  if (debugInfo) addDebugInfo(reading, debugInfo, notes);
  const variables = variablesOf(elf.contentOf(".debug_info"), elf.contentOf(".debug_abbrev"), elf.isLittle);
  nameStatics(symbols, (address) => {
    const name = variables.get(address)?.routine;
    return name && textAt(elf.contentOf(name.isInline ? ".debug_info" : ".debug_str"), name.offset);
  });
  addLabels(reading, symbols, elf.sections, variables);
}

export function readElf(reading: Reading, bytes: Uint8Array, notes: string[]): void {
  try {
    readTable(reading, bytes, notes);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new CallError(`${quote(reading.name)} is an ELF file that is cut off or damaged. Build it again.`);
  }
}
