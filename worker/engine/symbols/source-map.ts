import type { CType } from "../../base/expressions/c-types.ts";
import { LocationIndex, type MirrorLookup } from "../../formats/symbols/location-index.ts";
import type { Routine, Source, SourceLine, SymbolFile } from "../../formats/symbols/symbol-file.ts";

export interface SourcePosition {
  file: string;
  line: number;
  text?: string;
}

export type Line = SourceLine & { file: string };

/** A routine, with the tables that its indexes refer to. */
export type KnownRoutine = Routine & { types: CType[]; sources: Source[] };

/** Relates a build's code to its source lines and functions. */
export class SourceMap {
  readonly lines: Line[];
  readonly routines: KnownRoutine[];
  readonly #lineIndex: LocationIndex<Line>;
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
    this.#lineIndex = new LocationIndex(this.lines, mirrors);
    this.#routineIndex = new LocationIndex(this.routines, mirrors);
  }

  lineAt(address: number, romOffset?: number): SourcePosition | undefined {
    const found = this.#lineIndex.find(address, romOffset);
    if (!found) return undefined;
    const { file, line } = found.item;
    if (!this.#texts.has(file)) this.#texts.set(file, this.textOf(file)?.split("\n"));
    const text = this.#texts.get(file)?.[line - 1]?.trim();
    return text === undefined ? { file, line } : { file, line, text };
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
