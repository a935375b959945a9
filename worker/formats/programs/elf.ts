/** The header, sections and symbol table of a 32-bit ELF file, in either byte order. Offsets are the System V ABI's. */

import { holds, viewOf } from "../../base/bytes.ts";
import { textOf } from "../../base/text.ts";

export const ELF_SIGNATURE = "\x7fELF";
export const [ET_REL, ET_EXEC, EM_ARM] = [1, 2, 40];
export const [SHF_ALLOC, SHF_EXECINSTR, SHN_UNDEF, SHN_ABS] = [2, 4, 0, 0xfff1];
export const [STT_OBJECT, STT_FUNC, STT_FILE] = [1, 2, 4];
const [ELFCLASS32, ELFDATA2LSB, PT_LOAD, SHT_SYMTAB, SHT_NOBITS, STB_LOCAL] = [1, 1, 1, 2, 8, 0];

const Header = { CLASS: 4, DATA: 5, TYPE: 16, MACHINE: 18, FLAGS: 36, NAMES: 50, LENGTH: 52 } as const;
/** Where the header gives each table's offset, the size of its entries, and their count. */
const SEGMENTS = { offset: 28, size: 42, count: 44 };
const SECTIONS = { offset: 32, size: 46, count: 48 };
const Segment = { TYPE: 0, OFFSET: 4, LOAD_ADDRESS: 12, FILE_SIZE: 16 } as const;
const Section = { NAME: 0, TYPE: 4, FLAGS: 8, ADDRESS: 12, OFFSET: 16, SIZE: 20, LINK: 24 } as const;
const Entry = { NAME: 0, VALUE: 4, SIZE: 8, INFO: 12, SECTION: 14, LENGTH: 16 } as const;
const LONGEST_NAME = 1000;

export interface ElfSection {
  name: string;
  type: number;
  flags: number;
  address: number;
  link: number;
  size: number;
  offset: number;
}

export interface ElfSymbol {
  name: string;
  /** For an ARM function, this is without the bit that `isThumb` gives. */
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

/** Each part is read when it is asked for, and throws a `RangeError` if the file ends before it. */
export class Elf {
  readonly isLittle: boolean;
  readonly #view: DataView;
  #sections: ElfSection[] | undefined;

  /** Undefined for what does not start with a 32-bit ELF header. */
  static open(bytes: Uint8Array): Elf | undefined {
    const isElf32 = holds(bytes, 0, ELF_SIGNATURE) && bytes[Header.CLASS] === ELFCLASS32;
    return isElf32 ? new Elf(bytes) : undefined;
  }

  private constructor(private readonly bytes: Uint8Array) {
    this.#view = viewOf(bytes);
    this.isLittle = bytes[Header.DATA] === ELFDATA2LSB;
  }

  /** Undefined where the file is shorter than its header. */
  get header(): { type: number; machine: number; flags: number } | undefined {
    if (this.bytes.length < Header.LENGTH) return undefined;
    return {
      type: this.#u16(Header.TYPE),
      machine: this.#u16(Header.MACHINE),
      flags: this.#u32(Header.FLAGS),
    };
  }

  get sections(): ElfSection[] {
    if (this.#sections) return this.#sections;
    const names = this.#u32(this.#entryAt(SECTIONS, this.#u16(Header.NAMES)) + Section.OFFSET);
    this.#sections = this.#entries(SECTIONS).map((at) => ({
      name: textAt(this.bytes, names + this.#u32(at + Section.NAME)),
      type: this.#u32(at + Section.TYPE),
      flags: this.#u32(at + Section.FLAGS),
      address: this.#u32(at + Section.ADDRESS),
      link: this.#u32(at + Section.LINK),
      size: this.#u32(at + Section.SIZE),
      offset: this.#u32(at + Section.OFFSET),
    }));
    return this.#sections;
  }

  /** Empty where there is no such section. */
  contentOf(name: string): Uint8Array {
    const { offset = 0, size = 0 } = this.sections.find((section) => section.name === name) ?? {};
    return this.bytes.subarray(offset, offset + size);
  }

  /** Where a section's bytes are stored on the console, which for data is not where they run. Undefined if it has none. */
  loadAddressOf({ type, offset }: ElfSection): number | undefined {
    if (type === SHT_NOBITS) return undefined;
    for (const at of this.#entries(SEGMENTS)) {
      const into = offset - this.#u32(at + Segment.OFFSET);
      const isInside = into >= 0 && into < this.#u32(at + Segment.FILE_SIZE);
      if (isInside && this.#u32(at + Segment.TYPE) === PT_LOAD)
        return this.#u32(at + Segment.LOAD_ADDRESS) + into;
    }
    return undefined;
  }

  /** Undefined for a file that has been stripped. */
  symbols(): ElfSymbol[] | undefined {
    const table = this.sections.find(({ type }) => type === SHT_SYMTAB);
    if (!table) return undefined;
    const strings = this.#u32(this.#entryAt(SECTIONS, table.link) + Section.OFFSET);
    const isArm = this.#u16(Header.MACHINE) === EM_ARM;
    const symbols: ElfSymbol[] = [];
    for (let at = table.offset; at < table.offset + table.size; at += Entry.LENGTH) {
      const [info, value] = [this.#view.getUint8(at + Entry.INFO), this.#u32(at + Entry.VALUE)];
      const type = info & 0xf;
      const thumbBit = type === STT_FUNC && isArm ? value & 1 : 0;
      symbols.push({
        name: textAt(this.bytes, strings + this.#u32(at + Entry.NAME)),
        value: value - thumbBit,
        size: this.#u32(at + Entry.SIZE),
        type,
        isThumb: thumbBit === 1,
        isLocal: info >> 4 === STB_LOCAL,
        section: this.#u16(at + Entry.SECTION),
      });
    }
    return symbols;
  }

  #entries(table: typeof SECTIONS): number[] {
    return Array.from({ length: this.#u16(table.count) }, (_, index) => this.#entryAt(table, index));
  }

  #entryAt({ offset, size }: typeof SECTIONS, index: number): number {
    return this.#u32(offset) + index * this.#u16(size);
  }

  #u16(at: number): number {
    return this.#view.getUint16(at, this.isLittle);
  }

  #u32(at: number): number {
    return this.#view.getUint32(at, this.isLittle);
  }
}
