/** Reads the DWARF, of versions 2 to 5, in a linked ELF file. */

import type { Elf } from "../../programs/elf.ts";
import { readUnits } from "./entries.ts";
import { Layout } from "./layout.ts";
import { type DwarfLine, Lines } from "./lines.ts";
import { Sections } from "./sections.ts";
import type { SourceFile } from "./source-files.ts";

/** Addresses are as the linker wrote them. */
export interface DebugInfo {
  lines: DwarfLine[];
  sources: SourceFile[];
  hasOverlays: boolean;
}

/** Throws `DamagedDwarf` or `UnreadableDwarf`. */
export function readDwarf(elf: Elf): DebugInfo {
  const units = readUnits(new Sections(elf));
  const layout = new Layout(elf.sections);
  const { lines, sources } = new Lines(units, layout);
  return { lines, sources: sources.list(), hasOverlays: layout.hasOverlays };
}
