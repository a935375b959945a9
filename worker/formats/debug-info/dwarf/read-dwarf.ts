/** Reads the DWARF, of versions 2 to 5, in a linked ELF file. */

import type { CType } from "../../../base/expressions/c-types.ts";
import { type Elf, type ElfSymbol, STT_FUNC } from "../../programs/elf.ts";
import type { CodeSpan } from "../routine.ts";
import { BlockReader, type Program } from "./blocks.ts";
import { type DescribedCode, readCallFrames } from "./call-frames.ts";
import { Attribute, Tag } from "./constants.ts";
import { type Entry, readUnits } from "./entries.ts";
import { addressOf, declarationOf, fullNameOf, type Global, globalOf } from "./globals.ts";
import { Layout } from "./layout.ts";
import { type DwarfLine, Lines } from "./lines.ts";
import { placeOf, spansOf } from "./lists.ts";
import type { DwarfRoutine } from "./routine.ts";
import { Sections } from "./sections.ts";
import type { SourceFile } from "./source-files.ts";
import { Types } from "./types.ts";

/** GNU as gives this as the language of every assembly source. */
const MIPS_ASSEMBLER = 0x8001;

/** Addresses are as the linker wrote them. */
export interface DebugInfo {
  lines: DwarfLine[];
  sources: SourceFile[];
  types: CType[];
  globals: Global[];
  routines: DwarfRoutine[];
  hasOverlays: boolean;
}

/** GNU as sets bit 0 in the addresses of a Thumb function. No instruction of either CPU is at an odd address. */
const aligned = ({ start, end }: CodeSpan) => ({ start: start - (start % 2), end: end - (end % 2) });

function bareRoutine(name: string, { start, end }: CodeSpan): DwarfRoutine {
  const body = { spans: [{ start: 0, end: end - start }], variables: [], blocks: [] };
  return { compiler: "dwarf", name, address: start, size: end - start, prologue: 0, body };
}

function readRoutine(entry: Entry, name: string, span: CodeSpan, program: Program): DwarfRoutine {
  const routine = bareRoutine(name, span);
  if (entry.unit.root.number(Attribute.LANGUAGE) === MIPS_ASSEMBLER) return routine;
  const reader = new BlockReader(program, span);
  const body = reader.body(entry);
  // An optimised function's arguments can be read from its start, and its second statement may not always run.
  const prologue = reader.hasLists ? 0 : program.lines.prologueOf(span.start, span.end);
  return { ...routine, body, prologue, frameBase: placeOf(entry, Attribute.FRAME_BASE, span) };
}

/** A function that was compiled without -g may still have call frame information, and can then be unwound. */
function addFrames(
  routines: Map<number, DwarfRoutine>,
  described: Map<number, DescribedCode>,
  symbols: ElfSymbol[],
  layout: Layout,
): void {
  for (const { name, value: start, type } of symbols) {
    const span = { start, end: start + (described.get(start)?.size ?? 0) };
    if (type === STT_FUNC && !routines.has(start) && layout.hasCode(span))
      routines.set(start, bareRoutine(name, span));
  }
  for (const [address, routine] of routines) {
    const code = described.get(address);
    if (code) routine.frames = code.frames(routine.size);
  }
}

/** Throws `DamagedDwarf` or `UnreadableDwarf`. */
export function readDwarf(elf: Elf, symbols: ElfSymbol[]): DebugInfo {
  const sections = new Sections(elf);
  const units = readUnits(sections);
  const layout = new Layout(elf.sections);
  const program: Program = { lines: new Lines(units, layout), types: new Types(units), statics: new Map() };
  const tagged = (tag: number) =>
    units.flatMap(({ entries }) => entries.filter((entry) => entry.tag === tag));

  const globals: Global[] = [];
  for (const entry of tagged(Tag.VARIABLE)) {
    const address = addressOf(entry);
    const global = address === undefined ? undefined : globalOf(entry, address);
    if (!global) continue;
    globals.push({ ...global, type: program.types.of(entry) });
    program.statics.set(declarationOf(entry), global.address);
  }

  const routines = new Map<number, DwarfRoutine>();
  for (const entry of tagged(Tag.SUBPROGRAM))
    for (const [part, span] of spansOf(entry).map(aligned).entries()) {
      const name = fullNameOf(entry);
      if (name === undefined || routines.has(span.start) || !layout.hasCode(span)) continue;
      // GCC moves code that seldom runs away from its function, and gives it this name.
      routines.set(span.start, readRoutine(entry, part === 0 ? name : `${name}.cold`, span, program));
      if (part === 0) globals.push(globalOf(entry, span.start) as Global);
    }
  addFrames(routines, readCallFrames(sections), symbols, layout);

  return {
    lines: program.lines.lines,
    sources: program.lines.sources.list(),
    types: program.types.table,
    globals,
    routines: [...routines.values()],
    hasOverlays: layout.hasOverlays,
  };
}
