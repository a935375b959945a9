/** Gives each of a function's variables its block, and says how its place is to be found. */

import type { TypeId } from "../../../base/expressions/c-types.ts";
import type { Block, CodeSpan, Variable } from "../routine.ts";
import type { FileText, FunctionText } from "./function-text.ts";
import { type Declaration, declarationsOf, type Mention } from "./mentions.ts";
import type { SymbolRecord } from "./records.ts";
import type { SdccPlace, Uses } from "./routine.ts";
import { type Row, statementFinder } from "./rows.ts";

export interface Locals {
  /** In the order of the file. */
  records: SymbolRecord[];
  /** The functions that the module declares, which tells a call from a macro. */
  functions: Set<string>;
  typeOf(record: SymbolRecord, line: number | undefined): TypeId;
  staticPlaceOf(record: SymbolRecord): SdccPlace;
}

/** These are the compiler's own: a slot for spilled registers, and the result or an argument of an inline function. */
const TEMPORARY = /^(sloc\d+|__\d+)$/;
const AGGREGATE = /^(DA\d|ST)/;
const LARGEST_IN_REGISTERS = 4;

const isOnStackAtEntry = ({ place }: SymbolRecord) => place.kind === "stack" && place.offset > 0;

function usesOf(mentions: Mention[], text: FunctionText): Uses {
  const statementOf = statementFinder(text);
  const lineOf = ({ statement }: Mention) => statementOf(statement.tokens[0]?.line ?? 0);
  const linesOf = (...kinds: Mention["kind"][]) =>
    mentions.filter(({ kind }) => kinds.includes(kind)).map(lineOf);
  const writes = linesOf("assignment", "postfix", "write");
  const starts = text.statements.map(({ tokens }) => statementOf(tokens[0]?.line ?? 0));
  const isOnce = (lines: number[], line: number) => lines.indexOf(line) === lines.lastIndexOf(line);
  return {
    reads: [...new Set(linesOf("read"))],
    writes: [...new Set(writes)],
    assignments: linesOf("assignment").filter((line) => isOnce(writes, line) && isOnce(starts, line)),
    postfixes: [...new Set(linesOf("postfix"))],
    macros: [...new Set(linesOf("macro"))],
  };
}

/** SDCC makes a loop count down to zero if its body does not use the counter. */
function mayCountBackwards({ mentions }: Declaration): boolean {
  return mentions.some(({ statement, kind }) => {
    const [start = 0, end = 0] = [statement.tokens[0]?.line, statement.loopEnd];
    const isInBody = (other: Mention) => {
      const line = other.statement.tokens[0]?.line ?? 0;
      return other.statement !== statement && line >= start && line <= end;
    };
    const counts = /^for \( (\w+ )+= \w+ ; \w+ < /.test(statement.tokens.map(({ text }) => text).join(" "));
    return kind === "write" && counts && !mentions.some(isInBody);
  });
}

function placeOf(
  record: SymbolRecord,
  after: number[] | undefined,
  source?: { declaration: Declaration; text: FunctionText },
): SdccPlace {
  const { place, size, chain } = record;
  const { mentions = [], isVolatile = false, parameter, line = 0 } = source?.declaration ?? {};
  if (source && mentions.length === 0 && parameter === undefined)
    return { kind: "missing", why: "it is never used" };
  const isFixed = AGGREGATE.test(chain) || isVolatile || mentions.some(({ kind }) => kind === "address");
  if (place.kind === "stack" && isFixed)
    return {
      kind: "stack",
      offset: place.offset,
      size,
      writes: source && usesOf(mentions, source.text).writes,
      line: source && parameter === undefined ? statementFinder(source.text)(line) : undefined,
    };
  const home =
    place.kind === "stack"
      ? { offset: place.offset }
      : { registers: place.kind === "registers" && place.names.length === size ? place.names : [] };
  if (source && parameter === undefined && mayCountBackwards(source.declaration))
    return { kind: "missing", why: "it only counts a loop, which the compiler may have made count down" };
  return { kind: "movable", size, home, after, uses: source && usesOf(mentions, source.text) };
}

/**
 * The arguments that come in registers are the first ones. SDCC lists them backwards, after those on the stack, in
 * block 0 or in the block of the parameters, whose number is one less than the body's.
 */
function argumentsAmong(records: SymbolRecord[]): SymbolRecord[] {
  const outer = records.filter(({ level, place }) => level === "1_0" && place.kind !== "static");
  const blocks = outer.map(({ block }) => block).filter(Boolean);
  const lowest = Math.min(...blocks);
  const own = outer.find(isOnStackAtEntry)?.block ?? (blocks.includes(lowest + 1) ? lowest : 0);
  const inRegisters = outer.filter((record) => !isOnStackAtEntry(record) && [0, own].includes(record.block));
  return [...inRegisters.reverse(), ...outer.filter(isOnStackAtEntry)];
}

function spansOf(rows: Row[], start: number, lines: CodeSpan): CodeSpan[] {
  const spans: CodeSpan[] = [];
  for (const { at, line, size } of rows) {
    if (line < lines.start || line > lines.end || size === 0) continue;
    const last = spans.at(-1);
    if (last?.end === at - start) last.end += size;
    else spans.push({ start: at - start, end: at - start + size });
  }
  return spans;
}

interface Layout {
  start: number;
  size: number;
  rows: Row[];
}

function variableOf(
  locals: Locals,
  record: SymbolRecord,
  parameters: SymbolRecord[],
  source?: Parameters<typeof placeOf>[2],
): Variable<SdccPlace> {
  const index = parameters.indexOf(record);
  const comesInRegisters = index >= 0 && !isOnStackAtEntry(record) && record.size <= LARGEST_IN_REGISTERS;
  // Without the source, an unused argument cannot always be told from a local, so the others have no known position.
  const after = comesInRegisters && source ? parameters.slice(0, index).map(({ size }) => size) : undefined;
  return {
    name: record.name,
    type: locals.typeOf(record, source?.declaration.line),
    isArgument: index >= 0 || undefined,
    place: record.place.kind === "static" ? locals.staticPlaceOf(record) : placeOf(record, after, source),
  };
}

/** Without the source, nothing reliable says where an inner block's code is, so only its variables' names are given. */
function bodyFromRecords(locals: Locals, records: SymbolRecord[], { size }: Layout): Block<SdccPlace> {
  const parameters = argumentsAmong(records);
  const others = records.filter((record) => !parameters.includes(record)).sort((a, b) => a.block - b.block);
  const variables = [...parameters, ...others]
    .filter(({ name }, at, all) => all.findIndex((other) => other.name === name) === at)
    .map((record): Variable<SdccPlace> => {
      const variable = variableOf(locals, record, parameters);
      const why = "it belongs to an inner block, whose lines are known only from the source";
      return record.level.startsWith("1_") || record.place.kind === "static"
        ? variable
        : { ...variable, place: { kind: "missing", why } };
    });
  return { spans: [{ start: 0, end: size }], variables, blocks: [] };
}

export function bodyOf(
  locals: Locals,
  layout: Layout,
  source: { text: FunctionText; file: FileText } | undefined,
): Block<SdccPlace> {
  const records = locals.records.filter(({ name }) => !TEMPORARY.test(name));
  if (!source) return bodyFromRecords(locals, records, layout);
  const { text, file } = source;
  const variables = new Set(records.map(({ name }) => name));
  const declarations = declarationsOf(text, { variables, functions: locals.functions, macros: file.macros });
  // The variables of inline functions are recorded too, in blocks whose numbers come after the function's own.
  const unclaimed = records.toSorted((a, b) => a.block - b.block);
  const claimed = declarations.flatMap((declaration) => {
    const at = unclaimed.findIndex(({ name }) => name === declaration.name);
    return at < 0 ? [] : unclaimed.splice(at, 1).map((record) => ({ declaration, record }));
  });
  const parameters = claimed.flatMap(({ declaration, record }) =>
    declaration.parameter === undefined ? [] : record,
  );

  const body: Block<SdccPlace> = { spans: [{ start: 0, end: layout.size }], variables: [], blocks: [] };
  const open = [{ block: body, lines: text.lines }];
  const outermost = text.statements.find(({ scope }) => scope.end === text.lines.end)?.scope;
  for (const { declaration, record } of claimed) {
    const { scope, line } = declaration;
    while (open.length > 1 && !isWithin(scope, open.at(-1)?.lines as CodeSpan)) open.pop();
    let { block, lines } = open.at(-1) as (typeof open)[number];
    if (scope !== lines && scope !== outermost) {
      const inner = {
        spans: spansOf(layout.rows, layout.start, { start: line, end: scope.end }),
        variables: [],
        blocks: [],
      };
      block.blocks.push(inner);
      open.push({ block: inner, lines: scope });
      block = inner;
    }
    block.variables.push(variableOf(locals, record, parameters, { declaration, text }));
  }
  return body;
}

const isWithin = (inner: CodeSpan, outer: CodeSpan) => inner.start >= outer.start && inner.end <= outer.end;
