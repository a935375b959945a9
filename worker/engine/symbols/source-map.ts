import { CallError, quote } from "../../base/errors.ts";
import type { CType } from "../../base/expressions/c-types.ts";
import { splitFileAndLine } from "../../base/protocol/code-location.ts";
import { LocationIndex, type MirrorLookup } from "../../formats/symbols/location-index.ts";
import type { Routine, Source, SourceLine, SymbolFile } from "../../formats/symbols/symbol-file.ts";
import { findSource } from "./source-paths.ts";

export interface SourcePosition {
  file: string;
  line: number;
  text?: string;
}

export type Line = SourceLine & { file: string };

/** The code of one source line. A statement starts at each of `rows` that is not `isMidStatement`. */
export interface LineCode {
  file: string;
  line: number;
  rows: Line[];
}

/** A routine, with the tables that its indexes refer to. */
export type KnownRoutine = Routine & { types: CType[]; sources: Source[] };

export function formatSource(position: SourcePosition | undefined): string | undefined {
  return position && `${position.file}:${position.line}`;
}

const startOf = ({ address, romOffset }: Line) => `${address} ${romOffset}`;

/** Relates a build's code to its source lines and functions. */
export class SourceMap {
  readonly lines: Line[];
  readonly routines: KnownRoutine[];
  readonly #lineIndex: LocationIndex<Line>;
  readonly #statements = new Map<string, Line[]>();
  readonly #routineIndex: LocationIndex<KnownRoutine>;
  readonly #texts = new Map<string, string[] | undefined>();

  constructor(
    private readonly files: SymbolFile[],
    mirrors: MirrorLookup,
  ) {
    this.lines = files.flatMap(({ lines, sources }) =>
      lines.map((line) => ({ ...line, file: (sources[line.source] as Source).name })),
    );
    this.routines = files.flatMap(({ routines = [], types = [], sources }) =>
      routines.map((routine) => ({ ...routine, types, sources })),
    );
    // An optimiser can leave a statement with no code of its own, at the address of the next one.
    this.#lineIndex = new LocationIndex(
      this.lines.filter(({ size }) => size !== 0),
      mirrors,
    );
    for (const line of this.lines.filter(({ isMidStatement }) => !isMidStatement)) {
      const sharing = this.#statements.get(startOf(line));
      if (sharing) sharing.push(line);
      else this.#statements.set(startOf(line), [line]);
    }
    this.#routineIndex = new LocationIndex(this.routines, mirrors);
  }

  lineAt(address: number, romOffset?: number): SourcePosition | undefined {
    const found = this.#lineIndex.find(address, romOffset);
    return found && this.withText(found.item);
  }

  /** Lists the statements that begin at an instruction, in the order in which they count as running. */
  statementsAt(address: number, romOffset?: number): Line[] {
    const found = this.#lineIndex.find(address, romOffset);
    return (found?.distance === 0 && this.#statements.get(startOf(found.item))) || [];
  }

  withText({ file, line }: SourcePosition): SourcePosition {
    if (!this.#texts.has(file)) this.#texts.set(file, this.textOf(file)?.split("\n"));
    const text = this.#texts.get(file)?.[line - 1]?.trim();
    return text === undefined ? { file, line } : { file, line, text };
  }

  /** The files that have any line of code. */
  get fileNames(): string[] {
    return [...new Set(this.lines.map(({ file }) => file))];
  }

  /** Returns the name under which the symbols know a file, given any tail of its path or an editor's whole path. */
  fileNamed(path: string): string {
    if (this.lines.length === 0)
      throw new CallError(
        'This ROM\'s symbols have no source lines. Build it with debug information, and load that with symbols op "load".',
        404,
      );
    return findSource(path, this.fileNames);
  }

  /** Returns the code of a line or, if it has none, that of the next line that has some. */
  codeFrom(path: string, from: number): LineCode {
    const file = this.fileNamed(path);
    const inFile = this.lines.filter((row) => row.file === file);
    const starts = inFile.flatMap(({ line, isMidStatement }) => (isMidStatement ? [] : line));
    const line = starts.reduce((next, line) => (line >= from && line < next ? line : next), Infinity);
    if (line === Infinity)
      throw new CallError(`${quote(file)} has no code at line ${from} or after it.`, 404);
    const rows = inFile.filter((row) => row.line === line);
    return { file, line, rows: rows.sort((a, b) => (a.romOffset ?? a.address) - (b.romOffset ?? b.address)) };
  }

  /** Returns where a line such as "main.c:61" first starts, or undefined for any other kind of address. */
  startOf(address: number | string | undefined): Line | undefined {
    const given = splitFileAndLine(address);
    return given && this.codeFrom(given.file, given.line).rows.find((row) => !row.isMidStatement);
  }

  /** `offset` counts from the routine's start. */
  routineAt(address: number, romOffset?: number): { routine: KnownRoutine; offset: number } | undefined {
    const found = this.#routineIndex.find(address, romOffset);
    return found && { routine: found.item, offset: found.distance };
  }

  /** The text's lines end with "\n" alone. */
  textOf(file: string): string | undefined {
    return this.files.flatMap(({ sources }) => sources).find(({ name }) => name === file)?.text;
  }
}
