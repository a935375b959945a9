/** The ops of the `symbols` tool. */

import { exactlyOne } from "../../base/calls/fields.ts";
import type { FileInput } from "../../base/calls/files.ts";
import { type PageRequest, pageOf } from "../../base/calls/paging.ts";
import { CallError, quote, unknownName } from "../../base/errors.ts";
import { splitAddress } from "../../base/expressions/address.ts";
import { formatAddress } from "../../base/hex.ts";
import { limits } from "../../base/limits.ts";
import { VALUE_TYPES } from "../../base/memory/reader.ts";
import { textOf } from "../../base/text.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { discard } from "../../engine/storage/bin.ts";
import { definitions, loadedSymbols, type Signed } from "../../engine/storage/records.ts";
import { cartridgeOf, type PlatformCartridge } from "../../engine/symbols/cartridge.ts";
import { checkDefinition, isSameDefinition, type KnownSymbol } from "../../engine/symbols/variables.ts";
import { addressOn } from "../../engine/timeline/scope.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import type { Definition, SymbolFile, SymbolLocation } from "../../formats/symbols/symbol-file.ts";
import { describeSymbol, formatOffset, romOffsetAt } from "./describe.ts";
import { exportSymbols } from "./export-symbols.ts";
import { keepSymbols, readWithSources } from "./load-symbols.ts";
import { readStableRetro } from "./stable-retro.ts";

const MAX_NOTES = 10;

function describe({ timeline }: MachineContext, symbol: KnownSymbol): Record<string, unknown> {
  const { follows } = timeline.symbols.given.find((given) => given.name === symbol.name) ?? {};
  return { ...describeSymbol(timeline.emulator.bus, symbol), follows: follows?.name };
}

function openCartridge({ timeline: { emulator } }: MachineContext): PlatformCartridge {
  return cartridgeOf(emulator.platform, emulator.bus.region("rom").bytes);
}

/** An address given by a name is in that name's bank, whichever is mapped now. */
function placeOf({ timeline }: MachineContext, given: number | string): SymbolLocation {
  const at = addressOn(timeline, given);
  const base = timeline.symbols.get(splitAddress(String(given)).name);
  if (base?.romOffset === undefined)
    return { address: at, romOffset: romOffsetAt(timeline.emulator.bus, at) };
  return { address: at, romOffset: base.romOffset + at - base.address };
}

/** Finds the symbol from a file that an address is based on, directly or through a name that the user defined. */
function followedBy({ symbols }: Timeline, given: number | string): Definition["follows"] {
  const { name, offset } = splitAddress(String(given));
  const base = symbols.get(name)?.name;
  const own = symbols.given.find((definition) => definition.name === base);
  if (own) return own.follows && { name: own.follows.name, offset: own.follows.offset + offset };
  return base === undefined ? undefined : { name: base, offset };
}

/** If the name had another meaning, that goes to the bin, and this returns its id there. */
async function storeDefinition(context: MachineContext, definition: Definition): Promise<string | undefined> {
  const { game, sha1 } = context.timeline.run;
  const before = await definitions.get(game, definition.name);
  const isSame = before && isSameDefinition(before, definition);
  const by = isSame ? before.by : context.session;
  definitions.put(context.batch, [game, definition.name], { ...definition, sha1, by });
  if (isSame) return undefined;
  return before && discard(context, game, { kind: "symbol", definition: before }, before.by);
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
  const symbol = named(context, wanted);
  const from = table.files.find(({ labels }) => labels.some(({ name }) => name === symbol.name))?.name;
  if (from === undefined) throw new CallError(`${quote(wanted)} is the name of a hardware register.`);
  throw new CallError(
    `${quote(wanted)} comes from a symbol file. To forget the file, remove ${quote(from)}.`,
  );
}

export function resolve(context: MachineContext, args: { name?: string; address?: number | string }) {
  const { symbols: table } = context.timeline;
  exactlyOne(args, ["name", "address"]);
  if (args.name !== undefined) {
    const symbol = named(context, args.name);
    const source = symbol.isConstant ? undefined : table.source.lineAt(symbol.address, symbol.romOffset);
    return { ...describe(context, symbol), source };
  }
  const { address: at, romOffset } = placeOf(context, args.address ?? 0);
  return {
    name: table.nearest(at, romOffset) ?? null,
    address: formatAddress(at),
    romOffset: formatOffset(romOffset),
    source: table.source.lineAt(at, romOffset),
  };
}

function named({ timeline: { symbols } }: MachineContext, wanted: string): KnownSymbol {
  const symbol = symbols.get(wanted);
  if (!symbol) throw unknownName("symbol", wanted, symbols.names(), 404);
  return symbol;
}

export async function define(
  context: MachineContext,
  args: Pick<Definition, "name" | "type" | "endian"> & { address: number | string },
) {
  const { timeline } = context;
  const at = placeOf(context, args.address);
  const definition = checkDefinition({
    name: args.name,
    ...at,
    size: at.romOffset === undefined ? undefined : openCartridge(context).reachAt(at.romOffset),
    follows: followedBy(timeline, args.address),
    type: args.type,
    endian: args.endian,
  });
  const symbol = timeline.symbols.place(definition) ?? definition;
  if (args.type) timeline.emulator.bus.spansAt(symbol.address, VALUE_TYPES[args.type]?.size ?? 1);
  const undo = await storeDefinition(context, definition);
  return { ...describe(context, symbol), follows: definition.follows?.name, undo };
}

export async function remove(context: MachineContext, { name }: { name: string }) {
  return { removed: name, undo: await moveToBin(context, name) };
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
      ? { name: symbol.name, type: symbol.type, follows: symbol.follows?.name, missing: true }
      : describe(context, symbol);
  const files = table.files.length > 0 ? table.files.map((file) => file.name) : undefined;
  return { ...position, files, symbols: items.map(shown) };
}

export async function exportNames(context: MachineContext, args: { path: string }) {
  const { own, lost } = context.timeline.symbols;
  const texts = [...exportSymbols(own, args.path, openCartridge(context), context.timeline.symbols.mirrors)];
  const outputs = texts.map(([path, text]) => ({ path, bytes: new TextEncoder().encode(text) }));
  const notes = lost[0] && [`Left out ${lost.length} that this build lacks, such as ${quote(lost[0].name)}.`];
  return { count: own.length, paths: await context.files.writeAll(outputs), notes };
}
