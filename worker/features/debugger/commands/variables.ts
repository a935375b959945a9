/** `cpu` `variables` gives one level of a tree of variables, for the page and for editors. */
import type { Answer } from "../../../base/calls/declare.ts";
import { type PageRequest, pageFrom } from "../../../base/calls/paging.ts";
import { CallError, messageOf } from "../../../base/errors.ts";
import { compileValue } from "../../../base/expressions/compile.ts";
import { summarizeValue } from "../../../base/expressions/show-value.ts";
import { sizeOf } from "../../../base/expressions/type-names.ts";
import {
  childrenOf,
  elementCount,
  type TypedValue,
  typeNameOf,
} from "../../../base/expressions/typed-value.ts";
import { formatAddress } from "../../../base/hex.ts";
import type { Bus } from "../../../base/memory/bus.ts";
import { VALUE_TYPES } from "../../../base/memory/reader.ts";
import type { VariableRow } from "../../../base/protocol/variables.ts";
import type { KnownSymbol } from "../../../engine/symbols/variables.ts";
import { scopeOf } from "../../../engine/timeline/scope.ts";
import type { Timeline } from "../../../engine/timeline/timeline.ts";
import type { DebugContext } from "../debugging.ts";
import { frameAt, NO_RECORD, namedAt } from "../stack/frame-at.ts";

interface Request extends PageRequest {
  depth?: number | undefined;
  expression?: string | undefined;
  globals?: boolean | undefined;
}

/** Names that C reserves, such as SDCC's `___str_0`, cc65's numbered labels, and GCC's literals and tables. */
const COMPILERS_OWN = /(^|::)(__|[LMS][\dA-F]{4}$|\.L|CSWTCH\b|C\.\d)/;

function rowOf(name: string, value: TypedValue | number, bus: Bus): VariableRow {
  if (typeof value === "number") return { name, expression: name, summary: String(value) };
  const { expression, storage, type, bits } = value;
  const elements = storage.kind === "missing" ? undefined : elementCount(type);
  return {
    name,
    expression,
    summary: summarizeValue(value, bus),
    type: typeNameOf(value),
    ...(storage.kind === "memory" && {
      address: formatAddress(storage.address),
      size: bits?.bytes ?? sizeOf(type),
    }),
    children: (elements ?? childrenOf(value, bus).length) || undefined,
    isArray: elements === undefined ? undefined : true,
    doubt: "doubt" in storage ? storage.doubt : undefined,
  };
}

function globalRow(timeline: Timeline, { name, address, size, type, typed, kind }: KnownSymbol): VariableRow {
  const { bus } = timeline.emulator;
  const shown = name.replace(/^_(?=[A-Za-z])/, "");
  const label = timeline.symbols.get(shown)?.address === address ? shown : name;
  const place = { address: formatAddress(address), size: size ?? VALUE_TYPES[type ?? ""]?.size };
  if (!typed && kind === "block")
    return { name: label, expression: label, summary: `${size} bytes`, ...place };
  try {
    const { notes } = timeline.symbols;
    const row = rowOf(label, compileValue(label, scopeOf(timeline))(), bus);
    // What was assumed about a variable belongs in its row, and not under the whole list.
    const doubt = [...notes].join(" ") || undefined;
    notes.clear();
    return { type, ...place, ...row, doubt };
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    return { name: label, expression: label, summary: `<${messageOf(error)}>`, ...place };
  }
}

/** The variables that have a C type come first, because the others are mostly a runtime's own. */
function globalsOf(timeline: Timeline): KnownSymbol[] {
  const scope = timeline.symbols.scopeOn(timeline);
  const { source, own, files } = timeline.symbols;
  const isCompiled =
    source.routines.length > 0 || files.some(({ format }) => ["SDCC", "CDB", "ELF"].includes(format));
  const isGenerated = (symbol: KnownSymbol) =>
    isCompiled && !symbol.typed && !own.includes(symbol) && COMPILERS_OWN.test(symbol.name);
  const isVariable = (symbol: KnownSymbol) =>
    !symbol.isRegister && !isGenerated(symbol) && ["data", "block"].includes(scope.meaningOf(symbol) ?? "");
  const all = timeline.symbols.listed.filter(isVariable);
  const typedAt = new Set(all.flatMap(({ typed, address }) => (typed ? address : [])));
  return all
    .filter(({ typed, address }) => typed || !typedAt.has(address))
    .sort(
      (a, b) =>
        Number(!a.typed) - Number(!b.typed) ||
        a.name.localeCompare(b.name, "en", { ignorePunctuation: true }),
    );
}

export async function variables({ debug, timeline }: DebugContext, args: Request): Promise<Answer> {
  const { depth, expression, globals } = args;
  const page = (count: number, take: (skip: number, limit: number) => VariableRow[]) => {
    const { items, position } = pageFrom(count, take, args);
    return { ...position, variables: items };
  };
  if (globals && (expression ?? depth) !== undefined)
    throw new CallError('"globals" takes no "expression" or "depth".');
  if (globals) {
    const all = globalsOf(timeline);
    return page(all.length, (skip, limit) =>
      all.slice(skip, skip + limit).map((symbol) => globalRow(timeline, symbol)),
    );
  }
  if (expression === undefined) {
    const { locals } = await frameAt(debug, depth ?? 0);
    const rows = (locals ?? []).map(({ name, type, locate }) =>
      rowOf(name, { expression: name, type, storage: locate() }, timeline.emulator.bus),
    );
    return {
      ...page(rows.length, (skip, limit) => rows.slice(skip, skip + limit)),
      note: locals ? undefined : NO_RECORD,
    };
  }
  const named = depth === undefined ? timeline : await namedAt(debug, depth, [expression]);
  const { bus } = timeline.emulator;
  const found = compileValue(expression, scopeOf(named))();
  const value = rowOf(expression, found, bus);
  const children = (skip: number, limit: number) =>
    typeof found === "number" ? [] : childrenOf(found, bus, skip, limit);
  return {
    value,
    ...page(value.children ?? 0, (skip, limit) =>
      children(skip, limit).map((child) => rowOf(child.name, child, bus)),
    ),
  };
}
