/** Reads a symbol file of any format, which it detects from the content. */

import { holds } from "../../base/bytes.ts";
import { CallError, quote } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { NamedFile } from "../../base/named-file.ts";
import { linesOf } from "../../base/text.ts";
import { ELF_SIGNATURE } from "../programs/elf.ts";
import { ca65 } from "./ca65.ts";
import { cdb, cutOff } from "./cdb.ts";
import { dasm } from "./dasm.ts";
import { COMMENT, isObjectListing, type TextFormatName, textFormatOf } from "./detect-format.ts";
import { readElf } from "./elf.ts";
import { fceux } from "./fceux.ts";
import { type Cartridge, type Reading, type TextFormat, WorkingFile } from "./format.ts";
import { REACH } from "./location-index.ts";
import { mesen } from "./mesen.ts";
import { noice } from "./noice.ts";
import { pceas } from "./pceas.ts";
import { sym } from "./sym.ts";
import type { Label, SymbolFile } from "./symbol-file.ts";
import { vice } from "./vice.ts";

const TEXT_FORMATS: Record<TextFormatName, TextFormat> = {
  ca65,
  SDCC: noice,
  CDB: cdb,
  VICE: vice,
  FCEUX: fceux,
  Mesen: mesen,
  sym,
  PCEAS: pceas,
  DASM: dasm,
};
const MAX_NAME = 200;
/** Every console's areas of RAM, ROM and registers start at a multiple of this. */
const AREA_SIZE = 0x2000;

export interface ReadSymbols extends Pick<Reading, "sourceSizes" | "sourcePaths" | "sdcc" | "compiled"> {
  file: SymbolFile;
  notes: string[];
}

function refusalOf(name: string, lines: string[]): CallError {
  if (/\.cdb$/i.test(name) && lines[0]?.startsWith("M:")) return cutOff(name);
  if (isObjectListing(lines) || /^M:\w+$/.test(lines[0] ?? ""))
    return new WorkingFile(
      `${quote(name)} is one of SDCC's working files. Give the .noi or .cdb that its linker writes.`,
    );
  return new CallError(
    `${quote(name)} ${lines.join("") === "" ? "is empty" : "is not a symbol file"}. Give a ca65 .dbg, VICE labels, a .sym, an SDCC .noi or .cdb, a Mesen .mlb, an FCEUX .nl, an ELF file or a stable-retro data.json.`,
  );
}

function readText(reading: Reading, bytes: Uint8Array, notes: string[]): string {
  const lines = linesOf(bytes);
  const format = textFormatOf(lines);
  if (!format) throw refusalOf(reading.name, lines);
  const reader = TEXT_FORMATS[format.name].reader(reading);
  const unused = lines.flatMap((line, index) => (COMMENT.test(line) || reader.take(line) ? [] : index));
  reader.finish?.(lines.at(-1) === "");
  const [first] = unused;
  if (first !== undefined)
    notes.push(
      `Left out ${unused.length} of the lines of ${quote(reading.name)}, which name no place on this ${reading.cartridge.platformName} game's bus. The first is line ${first + 1}: ${quote(lines[first] ?? "")}.`,
    );
  return format.name;
}

/** Limits a label's size to its bank or, if the size is unknown, to its area of memory. */
function bounded(label: Label, cartridge: Cartridge): Label {
  const { address, romOffset, size, kind } = label;
  if (label.isConstant || kind === "block") return label;
  if (romOffset !== undefined) return { ...label, size: cartridge.reachAt(romOffset, size) };
  return { ...label, size: size ?? Math.min(REACH.elsewhere, AREA_SIZE - (address % AREA_SIZE)) };
}

/** Where source files have private labels of one name, each is named with its file: `enemies::timer`. */
function qualified(labels: Label[]): Label[] {
  const firsts = new Map<string, Label>();
  const shared = new Set<string>();
  for (const label of labels.filter(({ isConstant }) => !isConstant)) {
    const first = firsts.get(label.name);
    if (!first) firsts.set(label.name, label);
    else if (first.module !== label.module) shared.add(label.name);
  }
  return labels.map((label) =>
    label.module && shared.has(label.name) ? { ...label, name: `${label.module}::${label.name}` } : label,
  );
}

export function readSymbols({ name, bytes }: NamedFile, cartridge: Cartridge): ReadSymbols {
  const reading: Reading = {
    name,
    cartridge,
    labels: [],
    lines: [],
    sources: [],
    sourceSizes: [],
    marks: [],
    comments: [],
  };
  const notes: string[] = [];
  const isElf = holds(bytes, 0, ELF_SIGNATURE);
  if (isElf) readElf(reading, bytes, notes);
  const format = isElf ? "ELF" : readText(reading, bytes, notes);
  const { lines, sources, sourceSizes, sdcc, marks, comments, types, routines, cc65 } = reading;
  if (Math.max(reading.labels.length, comments.length) > limits.symbols)
    throw new CallError(`${quote(name)} has more than ${limits.symbols} names, which is the limit.`, 413);
  if (reading.labels.length + lines.length + comments.length === 0) {
    const hint = format === "ca65" ? ['Assemble with "ca65 -g".'] : notes;
    throw new CallError([`${quote(name)} holds no names.`, ...hint].join(" "));
  }
  const labels = qualified(reading.labels)
    .map((label) => bounded({ ...label, name: label.name.slice(0, MAX_NAME) }, cartridge))
    // Lookups find the first label of a name, so constants go last.
    .sort((a, b) => Number(a.isConstant ?? false) - Number(b.isConstant ?? false));
  return {
    file: {
      name,
      format,
      labels,
      lines,
      sources,
      ...(marks.length > 0 && { marks }),
      ...(comments.length > 0 && { comments }),
      types,
      routines,
      cc65,
    },
    sourceSizes,
    sourcePaths: reading.sourcePaths,
    sdcc,
    compiled: reading.compiled,
    notes,
  };
}
