/**
 * Where the code of each C line starts. SDCC makes a symbol for each such place, but a symbol has one value, so the
 * linker keeps only the last place of a line: the start of a `for` loop is lost. The assembly that SDCC wrote still has
 * them all, with the lines that call inline functions and each file's whole path.
 */

import type { LinkedSymbol } from "./records.ts";

export interface Mark {
  at: number;
  file: string;
  line: number;
  /** Set where SDCC makes no symbol, because the code is part of an inline function or of a call to one. */
  isInlined?: true | undefined;
  /** The line as it was at build time, if that is known. */
  text?: string | undefined;
}

/** C$file$line$level$block */
const LINE_SYMBOL = /^C\$([^$]+)\$(\d{1,9})\$/;
/** A$file$line, where the file has no extension. */
const INSTRUCTION_SYMBOL = /^A\$([^$]+)\$(\d{1,9})$/;
const LINE_DEFINITION = /^(C\$\S+)\s*==?\s*\.$/;
const LINE_COMMENT = /^;\s?(\S.*?\.\w+):(\d{1,9}):(?: (.*))?$/;
/** A build with no Makefile keeps no assembly, so it adds its marks to the .cdb. Other readers skip these records. */
const MARK_RECORD = /^X:([\da-f]{1,8}):([SI]):(\d{1,9}):(.+)$/i;

function marksMatching(pattern: RegExp, symbols: LinkedSymbol[]): Mark[] {
  return symbols.flatMap(({ name, value }) => {
    const [, file, line] = pattern.exec(name) ?? [];
    return file ? { at: value, file, line: Number(line) } : [];
  });
}

/** Where several lines start at one address, all but the last made no code. */
export function linkedMarks(symbols: LinkedSymbol[]): Mark[] {
  return marksMatching(LINE_SYMBOL, symbols).sort((a, b) => a.at - b.at || a.line - b.line);
}

export function marksByFile(marks: Mark[]): Map<string, Mark[]> {
  const files = new Map<string, Mark[]>();
  for (const mark of marks) (files.get(mark.file) ?? files.set(mark.file, []).get(mark.file))?.push(mark);
  return files;
}

/** Lists the instructions of each file that was assembled with `-y`, as SDCC's own output is. */
export function instructionsByFile(symbols: LinkedSymbol[]): Map<string, Mark[]> {
  return marksByFile(marksMatching(INSTRUCTION_SYMBOL, symbols));
}

/** Returns undefined if the assembly is not what was linked. `values` has the value of each symbol. */
export function marksInAssembly(
  assembly: string[],
  instructions: Mark[],
  values: Map<string, number>,
): Mark[] | undefined {
  const addresses = new Map(instructions.map(({ line, at }) => [line, at]));
  const marks: Mark[] = [];
  const defined = new Map<string, Mark>();
  let waiting: Mark[] = [];
  let previous: Mark | undefined;
  for (const [index, row] of assembly.entries()) {
    const [, symbol] = LINE_DEFINITION.exec(row) ?? [];
    const [, file, line, text] = LINE_COMMENT.exec(row) ?? [];
    const at = addresses.get(index + 1);
    if (symbol) {
      [previous] = marksMatching(LINE_SYMBOL, [{ name: symbol, value: 0 }]);
      if (previous) defined.set(symbol, waiting[waiting.push(previous) - 1] as Mark);
    } else if (file) {
      const commented = { file: file.replaceAll("\\", "/"), line: Number(line), text };
      if (previous?.line === commented.line) Object.assign(previous, commented);
      else waiting.push({ ...commented, at: 0, isInlined: true });
      previous = undefined;
    } else if (at !== undefined) {
      for (const mark of waiting) marks.push(Object.assign(mark, { at }));
      [waiting, previous] = [[], undefined];
    } else if (/^\.area\b|^[GFL]\S*\$\S+\s*==\s*\.$/.test(row)) waiting = [];
  }
  const placed = new Set(marks);
  const isLinked = [...defined].every(
    ([name, mark]) => values.has(name) && (!placed.has(mark) || values.get(name) === mark.at),
  );
  if (!isLinked || marks.length === 0) return undefined;
  // A symbol has only the file's name, in which a space or a hyphen has become an underscore.
  const paths = new Map(
    marks.filter(({ text }) => text !== undefined).map(({ file }) => [symbolNameOf(file), file]),
  );
  return marks.map((mark) =>
    mark.text === undefined ? { ...mark, file: paths.get(mark.file) ?? mark.file } : mark,
  );
}

export const symbolNameOf = (path: string) => path.replace(/^.*\//, "").replace(/[\s-]/g, "_");

export function markRecordOf({ at, file, line, isInlined }: Mark): string {
  return `X:${at.toString(16).toUpperCase()}:${isInlined ? "I" : "S"}:${line}:${file}`;
}

export function markOfRecord(record: string): Mark | undefined {
  const [, at = "", kind, line, file] = MARK_RECORD.exec(record) ?? [];
  if (!file) return undefined;
  return { at: Number.parseInt(at, 16), file, line: Number(line), ...(kind === "I" && { isInlined: true }) };
}
