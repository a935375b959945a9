/** Finds an ELF file's debug sections, and inflates those that are compressed. */

import { Unzlib } from "fflate";
import { viewOf } from "../../../base/bytes.ts";
import { limits } from "../../../base/limits.ts";
import type { Elf, ElfSection } from "../../programs/elf.ts";
import { Budget, Cursor, DamagedDwarf, type Section, UnreadableDwarf } from "./cursor.ts";

const NAMES = {
  info: ".debug_info",
  abbreviations: ".debug_abbrev",
  strings: ".debug_str",
  stringOffsets: ".debug_str_offsets",
  addresses: ".debug_addr",
  lines: ".debug_line",
  lineStrings: ".debug_line_str",
  ranges: ".debug_ranges",
  rangeLists: ".debug_rnglists",
  locations: ".debug_loc",
  locationLists: ".debug_loclists",
  frames: ".debug_frame",
  exceptionFrames: ".eh_frame",
};
const [SHF_COMPRESSED, ELFCOMPRESS_ZLIB] = [0x800, 1];
/** Both the ELF header of compression and GNU's older one, "ZLIB" and a size, have this length. */
const HEADER_LENGTH = 12;
/** So little is inflated at a time that a false size is noticed before much memory is used. */
const INFLATE_STEP = 4096;
/** Real files need up to four steps for a byte. */
const Work = { LEAST: 1_000_000, FOR_EACH_BYTE: 16 } as const;

type SectionKey = keyof typeof NAMES;

function inflate(name: string, packed: Uint8Array, size: number): Uint8Array {
  const bytes = new Uint8Array(size);
  let filled = 0;
  const stream = new Unzlib((chunk) => {
    bytes.set(chunk, filled);
    filled += chunk.length;
  });
  try {
    for (let at = 0; at < packed.length; at += INFLATE_STEP)
      stream.push(packed.subarray(at, at + INFLATE_STEP), at + INFLATE_STEP >= packed.length);
  } catch {
    filled = -1;
  }
  if (filled !== size) throw new DamagedDwarf(`${name} cannot be inflated`);
  return bytes;
}

function contentOf(elf: Elf, { name, flags, size }: ElfSection, room: number): Uint8Array {
  const bytes = elf.contentOf(name);
  const isGnuStyle = name.startsWith(".z");
  const isCompressed = isGnuStyle || (flags & SHF_COMPRESSED) !== 0;
  if (bytes.length < Math.max(size, isCompressed ? HEADER_LENGTH : 0))
    throw new DamagedDwarf(`${name} is cut off`);
  if (!isCompressed) return bytes;
  const header = viewOf(bytes);
  if (!isGnuStyle && header.getUint32(0, elf.isLittle) !== ELFCOMPRESS_ZLIB)
    throw new UnreadableDwarf("is compressed, and not with zlib. Link with --compress-debug-sections=zlib");
  const fullSize = isGnuStyle ? header.getUint32(8) : header.getUint32(4, elf.isLittle);
  if (fullSize > room)
    throw new UnreadableDwarf(`inflates to more than ${limits.symbolFileBytes >> 20} MB, which is the limit`);
  return inflate(name, bytes.subarray(HEADER_LENGTH), fullSize);
}

export class Sections {
  readonly isLittle: boolean;
  readonly budget: Budget;
  readonly #sections = new Map<string, Section>();
  readonly #lists = new Map<string, unknown[]>();
  readonly #texts = { strings: new Map<number, string>(), lineStrings: new Map<number, string>() };

  constructor(elf: Elf) {
    let total = 0;
    const found = Object.entries(NAMES).map(([key, name]) => {
      const spellings = [name, name.replace(".debug", ".zdebug")];
      const section = elf.sections.find((each) => spellings.includes(each.name));
      const bytes = section ? contentOf(elf, section, limits.symbolFileBytes - total) : new Uint8Array();
      total += bytes.length;
      return { key, name, bytes, address: section?.address ?? 0 };
    });
    this.isLittle = elf.isLittle;
    this.budget = new Budget(Work.LEAST + Work.FOR_EACH_BYTE * total);
    for (const { key, ...section } of found)
      this.#sections.set(key, { ...section, isLittle: this.isLittle, budget: this.budget });
  }

  /** A section that the file lacks is empty. */
  open(key: SectionKey, offset = 0): Cursor {
    return new Cursor(this.#sections.get(key) as Section, offset);
  }

  /** Gives one object for all equal lists. IndexedDB stores an object once, however often a record has it. */
  shared<List extends unknown[]>(list: List): List {
    const key = JSON.stringify(list);
    return (this.#lists.get(key) ?? this.#lists.set(key, list).get(key)) as List;
  }

  textAt(key: "strings" | "lineStrings", offset: number): string {
    const text = this.#texts[key].get(offset) ?? this.open(key, offset).text();
    this.#texts[key].set(offset, text);
    return text;
  }
}
