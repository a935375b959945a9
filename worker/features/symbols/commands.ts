/** The ops of the `symbols` tool. */

import { exactlyOne } from "../../base/calls/fields.ts";
import type { FileInput } from "../../base/calls/files.ts";
import { type PageRequest, pageFrom, pageOf } from "../../base/calls/paging.ts";
import { CallError, quote, unknownName } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import { limits } from "../../base/limits.ts";
import { textOf } from "../../base/text.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { discard } from "../../engine/storage/bin.ts";
import { definitions, loadedSymbols, type Signed } from "../../engine/storage/records.ts";
import { followedText, type KnownSymbol } from "../../engine/symbols/variables.ts";
import { namesOf } from "../../formats/c-declarations/declaration.ts";
import type { Definition, SymbolFile } from "../../formats/symbols/symbol-file.ts";
import { removeDeclarations } from "./declare.ts";
import {
  type DefineRequest,
  definitionOf,
  endedAtRoutine,
  openCartridge,
  type PlaceRequest,
  placeOf,
  storeDefinition,
} from "./define.ts";
import { describeSymbol, describeType, formatOffset } from "./describe.ts";
import { exportHeader, exportSymbols } from "./export-symbols.ts";
import { keepSymbols, readWithSources } from "./load-symbols.ts";
import { readStableRetro } from "./stable-retro.ts";

const MAX_NOTES = 10;

function describe({ timeline }: MachineContext, symbol: KnownSymbol): Record<string, unknown> {
  const own = timeline.symbols.given.find((given) => given.name === symbol.name);
  return { ...describeSymbol(timeline.emulator.bus, symbol), follows: own && followedName(own) };
}

function followedName({ follows }: Definition): string | undefined {
  return follows && followedText({ ...follows, offset: 0 });
}

function discardFile(context: MachineContext, file: Signed<SymbolFile>): string {
  const { game, sha1 } = context.timeline.run;
  return discard(context, game, { kind: "symbolFile", sha1, file }, file.by);
}

export async function load(context: MachineContext, args: FileInput) {
  const { timeline, batch, files } = context;
  const given = await files.receiveNamed(args, "Untitled", limits.symbolFileBytes);
  if (textOf(given.bytes.subarray(0, 100)).trimStart().startsWith("{")) {
    const { found, notes } = readStableRetro(given.bytes, timeline.emulator.bus);
    for (const symbol of found) await storeDefinition(context, symbol);
    return { count: found.length, notes: notes.slice(0, MAX_NOTES) };
  }
  const { file, notes } = await readWithSources(files, given, openCartridge(context));
  const replaced = timeline.symbols.files.find(({ name }) => name === file.name);
  const undo = replaced && discardFile(context, replaced);
  await keepSymbols(batch, timeline.run, [{ ...file, by: context.session }]);
  const { labels, lines } = file;
  return { file: file.name, format: file.format, count: labels.length, lines: lines.length, undo, notes };
}

/** Removes a defined name or a loaded file, and returns its id in the bin. */
async function moveToBin(context: MachineContext, wanted: string): Promise<string> {
  const { run, symbols: table } = context.timeline;
  const definition = await definitions.get(run.game, wanted);
  if (definition) {
    definitions.delete(context.batch, run.game, wanted);
    return discard(context, run.game, { kind: "symbol", definition }, definition.by);
  }
  const file = table.files.find(({ name }) => name === wanted);
  if (file) {
    const files = table.files.filter((other) => other !== file);
    loadedSymbols.put(context.batch, [run.game, run.sha1], { files });
    return discardFile(context, file);
  }
  const symbol = table.get(wanted);
  if (!symbol)
    throw unknownName(
      "symbol",
      wanted,
      [...table.types.declarations.flatMap(namesOf), ...table.names()],
      404,
    );
  const from = table.files.find(({ labels }) => labels.some(({ name }) => name === symbol.name))?.name;
  if (from === undefined) throw new CallError(`${quote(wanted)} is the name of a hardware register.`);
  throw new CallError(
    `${quote(wanted)} comes from a symbol file. To forget the file, remove ${quote(from)}.`,
  );
}

export function resolve(context: MachineContext, args: { name?: string } & Partial<PlaceRequest>) {
  const { symbols: table } = context.timeline;
  exactlyOne(args, ["name", "address"]);
  if (args.name !== undefined) {
    const symbol = named(context, args.name);
    const source = symbol.isConstant ? undefined : table.source.lineAt(symbol.address, symbol.romOffset);
    return { ...describe(context, symbol), source };
  }
  const { address: at, romOffset } = placeOf(context, { address: args.address ?? 0, bank: args.bank });
  return {
    name: table.nearest(at, romOffset) ?? null,
    address: formatAddress(at),
    romOffset: formatOffset(romOffset),
    source: table.source.lineAt(at, romOffset),
    comment: table.commentAt(at, romOffset),
  };
}

function named({ timeline: { symbols } }: MachineContext, wanted: string): KnownSymbol {
  const symbol = symbols.find(wanted);
  if (!symbol) throw unknownName("symbol", wanted, symbols.names(), 404);
  return symbol;
}

export async function define(context: MachineContext, args: DefineRequest) {
  const { symbols } = context.timeline;
  const definition = await endedAtRoutine(context.timeline, definitionOf(context, args, symbols.types));
  const undo = await storeDefinition(context, definition);
  return {
    ...describe(context, symbols.place(definition) ?? definition),
    follows: followedName(definition),
    undo,
  };
}

export async function remove(context: MachineContext, { name }: { name: string }) {
  const isDefined = context.timeline.symbols.given.some((given) => given.name === name);
  const declared = isDefined ? undefined : await removeDeclarations(context, name);
  return { removed: name, ...(declared ?? { undo: await moveToBin(context, name) }) };
}

export function listTypes(context: MachineContext, args: PageRequest & { query: string }) {
  const { types } = context.timeline.symbols;
  const matches = (name: string) => name.toLowerCase().includes(args.query.toLowerCase());
  const declared = types.declarations.filter((each) => namesOf(each).some(matches));
  const own = new Set(types.inOrder().flatMap(namesOf));
  const recorded = types.recordedNames().filter((name) => matches(name) && !own.has(name));
  const all = [...declared, ...recorded];
  const take = (skip: number, limit: number) =>
    all.slice(skip, skip + limit).map((each) => describeType(types, each));
  const { items, position } = pageFrom(all.length, take, { ...args, limit: args.limit ?? 30 });
  return { ...position, types: items };
}

export function list(context: MachineContext, args: PageRequest & { query: string; own: boolean }) {
  const table = context.timeline.symbols;
  const query = args.query.toLowerCase();
  const found = [...table.lost, ...(args.own ? table.own : table.listed)].filter((symbol) =>
    symbol.name.toLowerCase().includes(query),
  );
  const { items, position } = pageOf(found, { ...args, limit: args.limit ?? 30 });
  const shown = (symbol: Definition) =>
    table.lost.includes(symbol)
      ? {
          name: symbol.name,
          type: symbol.type,
          cType: symbol.declaredAs,
          follows: followedName(symbol),
          missing: true,
        }
      : describe(context, symbol);
  const files = table.files.length > 0 ? table.files.map((file) => file.name) : undefined;
  return { ...position, files, symbols: items.map(shown) };
}

export async function exportNames(context: MachineContext, args: { path: string }) {
  const { own, lost, given, types } = context.timeline.symbols;
  if (/\.h$/i.test(args.path)) {
    const header = new TextEncoder().encode(exportHeader(types, own, given));
    return {
      count: types.inOrder().length,
      paths: await context.files.writeAll([{ path: args.path, bytes: header }]),
    };
  }
  const texts = [...exportSymbols(context.timeline.symbols, args.path, openCartridge(context))];
  const outputs = texts.map(([path, text]) => ({ path, bytes: new TextEncoder().encode(text) }));
  const notes = lost[0] && [`Left out ${lost.length} that this build lacks, such as ${quote(lost[0].name)}.`];
  return { count: own.length, paths: await context.files.writeAll(outputs), notes };
}
