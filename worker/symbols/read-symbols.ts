/** Reads a symbol file of any format, which is told by its content. */

import { CallError, quote } from "../calls/errors.ts";
import { holds } from "../media/bytes.ts";
import type { NamedFile } from "../media/identify.ts";
import { linesOf } from "../media/text.ts";
import { limits } from "../protocol/limits.ts";
import type { Cartridge } from "./cartridge.ts";
import { ca65 } from "./formats/ca65.ts";
import { ELF_SIGNATURE, readElf } from "./formats/elf.ts";
import { fceux } from "./formats/fceux.ts";
import type { Reading, TextFormat } from "./formats/format.ts";
import { mesen } from "./formats/mesen.ts";
import { noice } from "./formats/noice.ts";
import { pceas } from "./formats/pceas.ts";
import { sym } from "./formats/sym.ts";
import { vice } from "./formats/vice.ts";
import { REACH } from "./place-index.ts";
import type { Label, SymbolFile } from "./symbol-file.ts";

const TEXT_FORMATS = [ca65, vice, noice, fceux, mesen, sym, pceas];
const SAMPLED_LINES = 2000;
const MAX_NAME = 200;
const COMMENT = /^(;|#|\/\/|$)/;

export interface ReadSymbols {
  file: SymbolFile;
  sourceSizes: number[];
  notes: string[];
}

function formatOf(lines: string[]): TextFormat | undefined {
  const sample = lines.slice(0, SAMPLED_LINES);
  const scores = TEXT_FORMATS.map(({ sign }) => sample.filter((line) => sign.test(line)).length);
  const best = Math.max(...scores);
  return best > 0 ? TEXT_FORMATS[scores.indexOf(best)] : undefined;
}

function readText(reading: Reading, bytes: Uint8Array, notes: string[]): string {
  const lines = linesOf(bytes);
  const format = formatOf(lines);
  if (!format)
    throw new CallError(
      `${quote(reading.name)} ${bytes.length === 0 ? "is empty" : "is not a symbol file"}. Give a ca65 .dbg, VICE labels, a .sym, an SDCC .noi, a Mesen .mlb, an FCEUX .nl, an ELF file or a stable-retro data.json.`,
    );
  const reader = format.reader(reading);
  const unused = lines.flatMap((line, index) => (COMMENT.test(line) || reader.take(line) ? [] : index));
  reader.finish?.();
  const [first] = unused;
  if (first !== undefined)
    notes.push(
      `Left out ${unused.length} of the lines of ${quote(reading.name)}, which name no place on this ${reading.cartridge.platform.name} game's bus. The first is line ${first + 1}: ${quote(lines[first] ?? "")}.`,
    );
  return format.name;
}

/** A name reaches no further than its bank. */
function bounded(label: Label, cartridge: Cartridge): Label {
  if (label.romOffset === undefined) return label;
  return { ...label, size: Math.min(label.size ?? REACH.rom, cartridge.bytesLeftInBank(label.romOffset)) };
}

export function readSymbols({ name, bytes }: NamedFile, cartridge: Cartridge): ReadSymbols {
  const reading: Reading = { name, cartridge, labels: [], lines: [], sources: [], sourceSizes: [] };
  const notes: string[] = [];
  const isElf = holds(bytes, 0, ELF_SIGNATURE);
  if (isElf) readElf(reading, bytes);
  const format = isElf ? "ELF" : readText(reading, bytes, notes);
  const { lines, sources, sourceSizes } = reading;
  if (reading.labels.length > limits.symbols)
    throw new CallError(`${quote(name)} has more than ${limits.symbols} names, which is the limit.`, 413);
  if (reading.labels.length + lines.length === 0) {
    const hint = format === ca65.name ? ['Assemble with "ca65 -g".'] : notes;
    throw new CallError([`${quote(name)} holds no names.`, ...hint].join(" "));
  }
  const labels = reading.labels
    .map((label) => bounded({ ...label, name: label.name.slice(0, MAX_NAME) }, cartridge))
    // Of two with one name, the first is found.
    .sort((a, b) => Number(a.isConstant ?? false) - Number(b.isConstant ?? false));
  return { file: { name, format, labels, lines, sources }, sourceSizes, notes };
}
