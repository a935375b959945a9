/**
 * Works out the kind and size of what a ca65 label names. A symbol's `size` is no help: it covers one source line, and
 * cc65's variables have none. Instead, each line's bytes form a span, which has a type if it is data.
 */

import { dataOfSize } from "./format.ts";
import type { Label, SymbolLocation } from "./symbol-file.ts";

/** The records of a ca65 debug file that romtab reads, each by its `id`. */

export type Fields = Record<string, string | undefined>;
export const KINDS = ["file", "mod", "seg", "span", "scope", "sym", "line", "type"] as const;
export type Records = Record<(typeof KINDS)[number], Map<string | undefined, Fields>>;
export const LineType = { C: "1", MACRO: "2" } as const;

const LONGEST_INSTRUCTION = 4;
const DATA_SEGMENT = /DATA|BSS|ZEROPAGE/i;
/** Matches the type of a single `.word` or the like, which is an array (80) of one element (01). */
const ONE_ELEMENT = /^8001/;

const startOf = (span: Fields) => Number(span.start);
const endOf = (span: Fields) => Number(span.start) + Number(span.size);

export class Extents {
  /** The span of the first line at each location, keyed by segment and offset. */
  readonly #lineSpans = new Map<string, Fields>();
  /** The offset of the next label, by segment and offset. */
  readonly #nextLabels = new Map<string, number>();
  /** The scope that each `.proc` opens, by its symbol. */
  readonly #procs = new Map<string | undefined, Fields>();

  constructor(
    private readonly records: Records,
    private readonly file: Uint8Array,
  ) {
    for (const line of records.line.values())
      for (const span of line.type === LineType.C ? [] : this.#spansOf(line)) {
        const key = `${span.seg} ${startOf(span)}`;
        const known = this.#lineSpans.get(key);
        // The span of a macro call covers all of the macro's lines, so the shortest span wins.
        if (!known || endOf(span) < endOf(known) || (span.type && endOf(span) === endOf(known)))
          this.#lineSpans.set(key, span);
      }
    for (const scope of records.scope.values()) if (scope.sym) this.#procs.set(scope.sym, scope);
    const labels = [...records.sym.values()].filter(({ seg, type }) => seg && type === "lab");
    labels.sort((a, b) => Number(a.seg) - Number(b.seg) || Number(a.val) - Number(b.val));
    for (const [at, label] of labels.entries()) {
      const next = labels[at + 1];
      if (next && next.seg === label.seg && next.val !== label.val)
        this.#nextLabels.set(`${label.seg} ${this.#offsetOf(label)}`, this.#offsetOf(next));
    }
  }

  of(symbol: Fields, { romOffset }: SymbolLocation): Partial<Label> {
    const segment = this.records.seg.get(symbol.seg);
    if (!segment) return {};
    const offset = this.#offsetOf(symbol);
    const key = `${symbol.seg} ${offset}`;
    const size = Math.max(1, (this.#scopeEnd(symbol) ?? Number(segment.size)) - offset);
    const span = this.#lineSpans.get(key);
    if (!span) return segment.ooffs === undefined ? { kind: "data", size: 1 } : { size };
    const length = Number(span.size);
    // A segment that is in no file holds only what `.res` reserves.
    if (segment.ooffs === undefined) return dataOfSize(length);
    // A table continues over the following lines until the next label.
    const whole = Math.min(size, (this.#nextLabels.get(key) ?? Number.POSITIVE_INFINITY) - offset);
    if (span.type) {
      const isOneNumber = whole <= length && ONE_ELEMENT.test(this.records.type.get(span.type)?.val ?? "");
      return isOneNumber ? dataOfSize(length) : { kind: "block", size: Math.max(whole, length) };
    }
    // What remains is an instruction, `.incbin`, or `.res`, which fills with zeros. No routine starts with BRK.
    const isBlank = this.file[romOffset ?? Number(segment.ooffs) + offset] === 0;
    const isDataSegment = DATA_SEGMENT.test(segment.name ?? "");
    const isData = length > LONGEST_INSTRUCTION || (whole <= length && (isBlank || isDataSegment));
    return isData && !this.#procs.has(symbol.id) ? dataOfSize(length) : { kind: "code", size };
  }

  #offsetOf({ seg, val }: Fields): number {
    return Number(val) - Number(this.records.seg.get(seg)?.start);
  }

  #spansOf({ span }: Fields): Fields[] {
    const spans = (span?.split("+") ?? []).map((id) => this.records.span.get(id));
    return spans.filter((found) => found !== undefined);
  }

  /** Finds the end of the symbol's own `.proc`, or else of the scope or the source file that contains it. */
  #scopeEnd(symbol: Fields): number | undefined {
    const owner = symbol.parent === undefined ? symbol : this.records.sym.get(symbol.parent);
    const scope = this.#procs.get(symbol.id) ?? this.records.scope.get(owner?.scope);
    const offset = this.#offsetOf(symbol);
    const span = this.#spansOf(scope ?? {}).find(
      (each) => each.seg === symbol.seg && offset >= startOf(each) && offset < endOf(each),
    );
    return span && endOf(span);
  }
}
