/** The symbol table of a 32-bit ELF file, in either byte order. Offsets are those of the System V ABI. */

import { viewOf } from "../../base/bytes.ts";
import { CallError, quote } from "../../base/errors.ts";
import { textOf } from "../../base/text.ts";
import { variablesOf } from "./dwarf.ts";
import { dataOfSize, dataOfType, moduleName, type Reading } from "./format.ts";
import { type CodeMark, type Label, NUMBERED_STATIC } from "./symbol-file.ts";

export const ELF_SIGNATURE = "\x7fELF";
const Header = {
  CLASS: 4,
  DATA: 5,
  TYPE: 16,
  MACHINE: 18,
  SECTIONS: 32,
  SECTION_SIZE: 46,
  COUNT: 48,
  NAMES: 50,
} as const;
const Section = { NAME: 0, TYPE: 4, FLAGS: 8, ADDRESS: 12, OFFSET: 16, SIZE: 20, LINK: 24 } as const;
const Entry = { NAME: 0, VALUE: 4, SIZE: 8, INFO: 12, SECTION: 14, LENGTH: 16 } as const;
const [ELFCLASS32, ELFDATA2LSB, ET_REL, EM_ARM] = [1, 1, 1, 40];
const [SHT_SYMTAB, SHN_UNDEF, SHN_ABS, SHF_ALLOC, SHF_EXECINSTR] = [2, 0, 0xfff1, 2, 4];
const [STT_OBJECT, STT_FUNC, STT_FILE, STB_LOCAL] = [1, 2, 4, 0];
const MAPPING_SYMBOLS: Record<string, CodeMark["kind"]> = { $a: "arm", $t: "thumb", $d: "data" };
const LONGEST_NAME = 1000;
/** Linker scripts mark where sections start and end. These are not the names of what follows. */
const BOUNDARY = /^(_(edata|etext|end|stack)|__\w+_(start|end)_*|__end__)$/;

interface ElfSection {
  name: string;
  type: number;
  flags: number;
  address: number;
  link: number;
  size: number;
  offset: number;
}

interface ElfSymbol {
  name: string;
  value: number;
  size: number;
  type: number;
  isThumb: boolean;
  isLocal: boolean;
  section: number;
}

function textAt(bytes: Uint8Array, offset: number): string {
  const text = bytes.subarray(offset, offset + LONGEST_NAME);
  return textOf(text.subarray(0, text.indexOf(0)));
}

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

/** GCC numbers a function's statics afresh in each build, as in `phase.0`. This gives them names that last. */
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
    // Later types name sections and files.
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

/** A mapping symbol holds until the next, and a function's Thumb bit for its length. */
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

function readTable(reading: Reading, bytes: Uint8Array): void {
  const view = viewOf(bytes);
  const isLittle = view.getUint8(Header.DATA) === ELFDATA2LSB;
  const u16 = (at: number) => view.getUint16(at, isLittle);
  const u32 = (at: number) => view.getUint32(at, isLittle);
  const refuse = (why: string) => new CallError(`${quote(reading.name)} ${why}`);
  if (view.getUint8(Header.CLASS) !== ELFCLASS32)
    throw refuse("is a 64-bit program, and so not a console's.");
  if (u16(Header.TYPE) === ET_REL)
    throw refuse("is an object file, with no addresses yet. Give the linked one.");
  const sectionAt = (index: number) => u32(Header.SECTIONS) + index * u16(Header.SECTION_SIZE);
  const sectionNames = u32(sectionAt(u16(Header.NAMES)) + Section.OFFSET);
  const sections = Array.from({ length: u16(Header.COUNT) }, (_, index): ElfSection => {
    const field = (name: keyof typeof Section) => u32(sectionAt(index) + Section[name]);
    return {
      name: textAt(bytes, sectionNames + field("NAME")),
      type: field("TYPE"),
      flags: field("FLAGS"),
      address: field("ADDRESS"),
      link: field("LINK"),
      size: field("SIZE"),
      offset: field("OFFSET"),
    };
  });
  const table = sections.find(({ type }) => type === SHT_SYMTAB);
  if (!table) throw refuse("has no symbol table. Link it without -s, and do not strip it.");
  const strings = u32(sectionAt(table.link) + Section.OFFSET);
  const symbols: ElfSymbol[] = [];
  for (let entry = table.offset; entry < table.offset + table.size; entry += Entry.LENGTH) {
    const [info, value] = [view.getUint8(entry + Entry.INFO), u32(entry + Entry.VALUE)];
    const type = info & 0xf;
    const thumbBit = type === STT_FUNC && u16(Header.MACHINE) === EM_ARM ? value & 1 : 0;
    symbols.push({
      name: textAt(bytes, strings + u32(entry + Entry.NAME)),
      value: value - thumbBit,
      size: u32(entry + Entry.SIZE),
      type,
      isThumb: thumbBit === 1,
      isLocal: info >> 4 === STB_LOCAL,
      section: u16(entry + Entry.SECTION),
    });
  }
  if (u16(Header.MACHINE) === EM_ARM) addMarks(reading, symbols, sections);
  const contentOf = (wanted: string) => {
    const { offset = 0, size = 0 } = sections.find(({ name }) => name === wanted) ?? {};
    return bytes.subarray(offset, offset + size);
  };
  const variables = variablesOf(contentOf(".debug_info"), contentOf(".debug_abbrev"), isLittle);
  nameStatics(symbols, (address) => {
    const name = variables.get(address)?.routine;
    return name && textAt(contentOf(name.isInline ? ".debug_info" : ".debug_str"), name.offset);
  });
  addLabels(reading, symbols, sections, variables);
}

export function readElf(reading: Reading, bytes: Uint8Array): void {
  try {
    readTable(reading, bytes);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new CallError(`${quote(reading.name)} is an ELF file that is cut off or damaged. Build it again.`);
  }
}
