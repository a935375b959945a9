/** Reads a function's variables, with its nested blocks and the functions that were inlined in it. */

import type { Block, CodeSpan, Variable } from "../routine.ts";
import { Attribute, Form, Op, Tag } from "./constants.ts";
import type { Entry } from "./entries.ts";
import { declarationOf, fullNameOf } from "./globals.ts";
import type { Lines } from "./lines.ts";
import { placeOf, spansOf } from "./lists.ts";
import type { DwarfPlace, Expression } from "./routine.ts";
import type { Types } from "./types.ts";

export interface Program {
  types: Types;
  lines: Lines;
  /** The address of each static variable, by the entry that declares it. */
  statics: Map<Entry, number>;
}

const isVariable = ({ tag }: Entry) => tag === Tag.VARIABLE || tag === Tag.PARAMETER;

function constantOf(entry: Entry): Expression {
  const bytes = entry.block(Attribute.CONST_VALUE)?.rest();
  if (bytes) return [[Op.IMPLICIT_VALUE, ...bytes]];
  const value = entry.constant(Attribute.CONST_VALUE);
  if (value === undefined || entry.text(Attribute.CONST_VALUE) !== undefined) return [];
  if (entry.form(Attribute.CONST_VALUE) === Form.ADDR) return [[Op.ADDR, Number(value)], [Op.STACK_VALUE]];
  // The variable may be wider than the 32 bits that an expression counts with.
  const view = new DataView(new ArrayBuffer(8));
  view.setBigUint64(0, BigInt(value), entry.unit.sections.isLittle);
  return [[Op.CONST_TYPE, 8, 0, ...new Uint8Array(view.buffer)], [Op.STACK_VALUE]];
}

/** The variables of a function and of its blocks, less those of functions that were inlined in it. */
function ownVariables({ children }: Entry): Entry[] {
  return children.flatMap((child) =>
    child.tag === Tag.BLOCK ? ownVariables(child) : isVariable(child) ? child : [],
  );
}

/** Reads the blocks of one unbroken part of a function's code. */
export class BlockReader {
  /** Whether the compiler followed the variables from instruction to instruction, as it does when it optimises. */
  hasLists = false;
  #hasInlining = false;

  constructor(
    private readonly program: Program,
    private readonly routine: CodeSpan,
  ) {}

  body(entry: Entry, spans = [{ start: 0, end: this.routine.end - this.routine.start }]): Block<DwarfPlace> {
    const body = this.#block(entry, spans, new Set(ownVariables(entry).map(declarationOf)));
    return this.#hasInlining ? { ...body, declared: this.#declared(entry) } : body;
  }

  /** A C++ lambda has none, because the lines that follow it are those of the function around it. */
  #declared(entry: Entry): Block<DwarfPlace>["declared"] {
    for (let scope = declarationOf(entry).parent; scope; scope = scope.parent)
      if (scope.tag === Tag.SUBPROGRAM) return undefined;
    const holder = entry.holderOf(Attribute.DECL_FILE);
    const source =
      holder && this.program.lines.findSource(holder.unit, holder.number(Attribute.DECL_FILE) ?? -1);
    const line = entry.holderOf(Attribute.DECL_LINE)?.number(Attribute.DECL_LINE);
    return source === undefined || line === undefined ? undefined : [source, line];
  }

  /** `present` has the declarations of the variables that this copy of the function has entries for. */
  #block(entry: Entry, spans: CodeSpan[], present: Set<Entry>): Block<DwarfPlace> {
    // A copy leaves its static variables, and those that were optimised out, to the entry that it is a copy of.
    const origins = entry.lineage.filter((origin) => origin !== entry && !origin.has(Attribute.DECLARATION));
    const inherited = origins.at(-1)?.children ?? [];
    entry.unit.sections.budget.spend(entry.children.length + inherited.length);
    const variables = [
      ...entry.children.filter(isVariable),
      ...inherited.filter((child) => isVariable(child) && !present.has(declarationOf(child))),
    ].sort((a, b) => declarationOf(a).offset - declarationOf(b).offset);
    entry.unit.sections.budget.keep(variables.length + spans.length);
    return {
      spans,
      variables: variables.flatMap((variable) => this.#variable(variable) ?? []),
      blocks: entry.children.flatMap((child) => this.#inner(child, present)),
    };
  }

  #inner(entry: Entry, present: Set<Entry>): Block<DwarfPlace>[] {
    if (entry.tag !== Tag.BLOCK && entry.tag !== Tag.INLINED) return [];
    const { start, end } = this.routine;
    const spans = spansOf(entry)
      .map((span) => ({ start: Math.max(span.start, start) - start, end: Math.min(span.end, end) - start }))
      // An empty span is where an inlined function has statements and no code.
      .filter((span) => span.start < span.end || (span.start === span.end && entry.tag === Tag.INLINED));
    if (entry.tag === Tag.BLOCK) {
      const block = this.#block(entry, spans, present);
      return spans.length > 0 && block.variables.length > 0 ? [block] : block.blocks;
    }
    const [first] = spans;
    const file = entry.number(Attribute.CALL_FILE);
    if (!first || file === undefined) return [];
    const inlined = {
      name: fullNameOf(entry) ?? "",
      source: this.program.lines.sourceOf(entry.unit, file),
      line: entry.number(Attribute.CALL_LINE) ?? 0,
      entry: (entry.address(Attribute.ENTRY_PC) ?? start + first.start) - start,
      entryView: entry.number(Attribute.GNU_ENTRY_VIEW) ?? 0,
    };
    this.#hasInlining = true;
    return [{ ...this.body(entry, spans), inlined }];
  }

  #variable(entry: Entry): Variable<DwarfPlace> | undefined {
    const { name } = entry;
    const isMadeUp = entry.holderOf(Attribute.ARTIFICIAL) && name !== "this";
    if (name === undefined || isMadeUp || entry.holderOf(Attribute.EXTERNAL)) return undefined;
    const variable = { name, type: this.program.types.of(entry), place: this.#place(entry) };
    return entry.tag === Tag.PARAMETER ? { ...variable, isArgument: true } : variable;
  }

  #place(entry: Entry): DwarfPlace {
    const place = placeOf(entry, Attribute.LOCATION, this.routine);
    this.hasLists ||= place !== undefined && "during" in place;
    if (place) return place;
    const constant = entry.holderOf(Attribute.CONST_VALUE);
    if (constant) {
      const isFixed = entry.tag === Tag.PARAMETER || entry.type?.tag === Tag.CONST;
      return { always: constantOf(constant), ...(!isFixed && { mayChange: true }) };
    }
    const address = this.program.statics.get(declarationOf(entry));
    return { always: address === undefined ? [] : [[Op.ADDR, address]] };
  }
}
