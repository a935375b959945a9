/**
 * Works out the kind and size of what a ca65 label names. A symbol's `size` is no help: it covers one source line, and
 * cc65's variables have none. Instead, each line's bytes form a span, which has a type if it is data.
 */

import {
  endOf,
  type Fields,
  LineType,
  listed,
  offsetOf,
  type Records,
  startOf,
} from "../debug-info/cc65/records.ts";
import { dataOfSize } from "./format.ts";
import type { Label, SymbolLocation } from "./symbol-file.ts";

const LONGEST_INSTRUCTION = 4;
const DATA_SEGMENT = /DATA|BSS|ZEROPAGE/i;
/** Matches the type of a single `.word` or the like, which is an array (80) of one element (01). */
const ONE_ELEMENT = /^8001/;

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
      for (const span of line.type === LineType.C ? [] : listed(records.span, line.span)) {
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
        this.#nextLabels.set(`${label.seg} ${offsetOf(this.records, label)}`, offsetOf(this.records, next));
    }
  }

  of(symbol: Fields, { romOffset }: SymbolLocation): Partial<Label> {
    const segment = this.records.seg.get(symbol.seg);
    if (!segment) return {};
    const offset = offsetOf(this.records, symbol);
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

  /** Lists the types that the lines of a table have, as the file writes them. */
  typesIn(symbol: Fields, size: number): (string | undefined)[] {
    const start = offsetOf(this.records, symbol);
    const types = [];
    for (let offset = start; offset < start + size; ) {
      const span = this.#lineSpans.get(`${symbol.seg} ${offset}`);
      types.push(span?.type && this.records.type.get(span.type)?.val);
      offset += Number(span?.size) || size;
    }
    return types;
  }

  /** Finds the end of the symbol's own `.proc`, or else of the scope or the source file that contains it. */
  #scopeEnd(symbol: Fields): number | undefined {
    const owner = symbol.parent === undefined ? symbol : this.records.sym.get(symbol.parent);
    const scope = this.#procs.get(symbol.id) ?? this.records.scope.get(owner?.scope);
    const offset = offsetOf(this.records, symbol);
    const span = listed(this.records.span, scope?.span).find(
      (each) => each.seg === symbol.seg && offset >= startOf(each) && offset < endOf(each),
    );
    return span && endOf(span);
  }
}
