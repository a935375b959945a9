/** The symbol table of a 32-bit ELF file, in either byte order. Offsets are those of the System V ABI. */
import { CallError, quote } from "../../calls/errors.ts";
import { viewOf } from "../../media/bytes.ts";
import { textOf } from "../../media/text.ts";
import type { Reading } from "./format.ts";

export const ELF_SIGNATURE = "\x7fELF";
const Header = {
  CLASS: 4,
  DATA: 5,
  TYPE: 16,
  MACHINE: 18,
  SECTIONS: 32,
  SECTION_SIZE: 46,
  COUNT: 48,
} as const;
const Section = { TYPE: 4, OFFSET: 16, SIZE: 20, LINK: 24 } as const;
const Entry = { NAME: 0, VALUE: 4, SIZE: 8, INFO: 12, SECTION: 14, LENGTH: 16 } as const;
const [ELFCLASS32, ELFDATA2LSB, ET_REL, EM_ARM] = [1, 1, 1, 40];
const [SHT_SYMTAB, SHN_UNDEF, SHN_ABS, STT_FUNC] = [2, 0, 0xfff1, 2];
const LONGEST_NAME = 1000;
/** Linker scripts mark where sections start and end. These are not the names of what follows. */
const BOUNDARY = /^(_(edata|etext|end|stack)|__\w+_(start|end)_*|__end__)$/;

function readTable({ cartridge, labels, name: fileName }: Reading, bytes: Uint8Array): void {
  const view = viewOf(bytes);
  const isLittle = view.getUint8(Header.DATA) === ELFDATA2LSB;
  const u16 = (at: number) => view.getUint16(at, isLittle);
  const u32 = (at: number) => view.getUint32(at, isLittle);
  const refuse = (why: string) => new CallError(`${quote(fileName)} ${why}`);
  if (view.getUint8(Header.CLASS) !== ELFCLASS32)
    throw refuse("is a 64-bit program, and so not a console's.");
  if (u16(Header.TYPE) === ET_REL)
    throw refuse("is an object file, with no addresses yet. Give the linked one.");
  const sectionAt = (index: number) => u32(Header.SECTIONS) + index * u16(Header.SECTION_SIZE);
  const table = Array.from({ length: u16(Header.COUNT) }, (_, index) => sectionAt(index)).find(
    (section) => u32(section + Section.TYPE) === SHT_SYMTAB,
  );
  if (table === undefined) throw refuse("has no symbol table. Link it without -s, and do not strip it.");
  const strings = u32(sectionAt(u32(table + Section.LINK)) + Section.OFFSET);
  const first = u32(table + Section.OFFSET);
  for (let entry = first; entry < first + u32(table + Section.SIZE); entry += Entry.LENGTH) {
    const [type, section] = [view.getUint8(entry + Entry.INFO) & 0xf, u16(entry + Entry.SECTION)];
    const text = bytes.subarray(strings + u32(entry + Entry.NAME)).subarray(0, LONGEST_NAME);
    const name = textOf(text.subarray(0, text.indexOf(0)));
    // Later types name sections and files. ARM's $a, $t and $d mark kinds of code.
    if (type > STT_FUNC || section === SHN_UNDEF || !name || name.startsWith("$")) continue;
    const value = u32(entry + Entry.VALUE);
    const thumbBit = type === STT_FUNC && u16(Header.MACHINE) === EM_ARM ? value & 1 : 0;
    const size = u32(entry + Entry.SIZE) || undefined;
    if (section === SHN_ABS || BOUNDARY.test(name)) labels.push({ name, address: value, isConstant: true });
    else labels.push({ name, ...cartridge.at(value - thumbBit), size });
  }
}

export function readElf(reading: Reading, bytes: Uint8Array): void {
  try {
    readTable(reading, bytes);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new CallError(`${quote(reading.name)} is an ELF file that is cut off or damaged. Build it again.`);
  }
}
