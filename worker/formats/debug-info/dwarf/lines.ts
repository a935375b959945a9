/** Gathers the line tables of all units into one list of the code that each line became. */

import { Attribute } from "./constants.ts";
import { DamagedDwarf } from "./cursor.ts";
import type { Unit } from "./entries.ts";
import type { Layout } from "./layout.ts";
import { type LineTable, type Row, readLineTable, type Sequence } from "./line-table.ts";
import { SourceFiles } from "./source-files.ts";

const LAST_LINE = 2 ** 31;

export interface DwarfLine {
  address: number;
  /** This is 0 for a statement that has no instruction before the next one starts. */
  size: number;
  source: number;
  line: number;
  isMidStatement?: true;
  view?: number;
}

export class Lines {
  readonly lines: DwarfLine[] = [];
  readonly sources = new SourceFiles();
  /** The rows at which a statement starts or a prologue ends, by address. */
  readonly #stops: Row[] = [];
  readonly #tables = new Map<number, Pick<LineTable, "files"> & { sources: number[] }>();

  constructor(units: Unit[], layout: Layout) {
    // Each unit that uses a C++ inline function can describe the one copy that the linker kept.
    const starts = new Set<number>();
    for (const unit of units) {
      const offset = unit.root.number(Attribute.LINE_TABLE);
      if (offset === undefined || this.#tables.has(offset)) continue;
      const { files, sequences } = readLineTable(unit.sections, offset);
      this.#tables.set(offset, { files, sources: [] });
      for (const sequence of sequences) {
        const start = sequence.rows[0]?.address ?? 0;
        if (starts.has(start) || !layout.hasCode({ start, end: sequence.end })) continue;
        starts.add(start);
        this.#add(unit, sequence);
      }
    }
    this.#stops.sort((a, b) => a.address - b.address);
  }

  /** Turns a unit's number for a file into an index of `sources`. */
  findSource(unit: Unit, file: number): number | undefined {
    const table = this.#tables.get(unit.root.number(Attribute.LINE_TABLE) ?? -1);
    const name = table?.files[file];
    if (name)
      table.sources[file] ??= this.sources.indexOf(name, unit.root.text(Attribute.BUILD_FOLDER) ?? "");
    return table?.sources[file];
  }

  sourceOf(unit: Unit, file: number): number {
    const source = this.findSource(unit, file);
    if (source !== undefined) return source;
    throw new DamagedDwarf(`a unit refers to its source file ${file}, which .debug_line does not list`);
  }

  /** Where a compiler does not mark the end of a prologue, the function's second statement starts there. */
  prologueOf(start: number, end: number): number {
    let [low, high] = [0, this.#stops.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#stops[middle] as Row).address < start) low = middle + 1;
      else high = middle;
    }
    const first = this.#stops.slice(low, low + 4).filter(({ address }) => address < end);
    return ((first.find(({ endsPrologue }) => endsPrologue) ?? first[1])?.address ?? start) - start;
  }

  #add(unit: Unit, { rows, end }: Sequence): void {
    let last: DwarfLine | undefined;
    for (const [at, row] of rows.entries()) {
      const { address, line, view, isStatement } = row;
      const size = (rows[at + 1]?.address ?? end) - address;
      if (size < 0 || line < 0 || line > LAST_LINE)
        throw new DamagedDwarf(".debug_line has a row out of range");
      // Line 0 is code that belongs to no line.
      if (line === 0 || address === end || (size === 0 && !isStatement)) continue;
      if (isStatement || row.endsPrologue) this.#stops.push(row);
      const source = this.sourceOf(unit, row.file);
      if (
        !isStatement &&
        last?.line === line &&
        last.source === source &&
        last.address + last.size === address
      ) {
        last.size += size;
        continue;
      }
      last = { address, size, source, line };
      if (!isStatement) last.isMidStatement = true;
      else if (view > 0) last.view = view;
      this.lines.push(last);
    }
  }
}
