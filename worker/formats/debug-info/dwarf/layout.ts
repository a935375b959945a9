/** Tells the code that a program really has from what its DWARF still describes after the linker dropped it. */

import { type ElfSection, SHF_ALLOC, SHF_EXECINSTR } from "../../programs/elf.ts";
import type { CodeSpan } from "../routine.ts";
import { UnreadableDwarf } from "./cursor.ts";

const MAX_SECTIONS = 1000;

export class Layout {
  /** Whether code was left out because it is in an overlay, where the address does not say which code is there. */
  hasOverlays = false;
  readonly #sections: (CodeSpan & { isCode: boolean })[];

  constructor(sections: ElfSection[]) {
    this.#sections = sections
      .filter(({ flags, size }) => flags & SHF_ALLOC && size > 0)
      .map(({ address, size, flags }) => ({
        start: address,
        end: address + size,
        isCode: (flags & SHF_EXECINSTR) !== 0,
      }));
    if (this.#sections.length > MAX_SECTIONS)
      throw new UnreadableDwarf(`describes more than ${MAX_SECTIONS} sections, which is the limit`);
  }

  /** GNU ld moves what it drops to address 0, where the Genesis has its vectors and the GBA its BIOS. */
  hasCode({ start, end }: CodeSpan): boolean {
    const touched = this.#sections.filter((section) => section.start < end && start < section.end);
    if (
      start === 0 ||
      start >= end ||
      !touched.some((section) => section.start <= start && end <= section.end)
    )
      return false;
    const isOverlaid = touched.filter(({ isCode }) => isCode).length > 1;
    this.hasOverlays ||= isOverlaid;
    return !isOverlaid;
  }
}
