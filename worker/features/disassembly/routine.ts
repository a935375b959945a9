/** The `disasm` op that shows one routine whole. */

import { notesIfAny } from "../../base/calls/notes.ts";
import type { PageRequest } from "../../base/calls/paging.ts";
import { groupBy } from "../../base/group-by.ts";
import { formatAddress, hexDigits } from "../../base/hex.ts";
import { limits } from "../../base/limits.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import { formatSource } from "../../engine/symbols/source-map.ts";
import type { Place, Reference } from "../analysis/program.ts";
import type { DebugContext } from "../debugger/debugging.ts";
import { identityOf } from "../debugger/identity.ts";
import type { RomPlaceRequest } from "../patching/places.ts";
import { compactText, NOT_RUN, NOT_RUN_NOTE, type TextLine } from "./compact.ts";
import { NamedProgram } from "./named-program.ts";
import { calleesOf, callersOf, type Neighbour } from "./neighbours.ts";

/** The most characters of all the lists together, unless the call gives a `limit`. */
const LIST_CHARACTERS = 4000;
const [LEAST_TEXT, SPARE_CHARACTERS] = [2000, 700];
const [MOST_SITES, MOST_DESTINATIONS] = [4, 12];

const isAccess = ({ kind }: Reference) => kind === "read" || kind === "write" || kind === "address";

function nameOfAccess(
  { code }: NamedProgram,
  { to, kind, size, isBankUnknown }: Reference,
): string | undefined {
  if (isBankUnknown) return undefined;
  const { address, romOffset } = to;
  const part = kind === "address" ? undefined : code.symbols.partAt(address, size, romOffset)?.name;
  const label = code.symbols.labelAt(address, romOffset);
  // A name of unknown size says nothing of the bytes after it.
  const within =
    label?.item.size !== undefined && label.item.kind ? code.symbols.nearest(address, romOffset) : undefined;
  return part ?? code.nameAt(address, kind !== "write", romOffset) ?? within;
}

/** The ARM's literals are shown by their values, in the listing. */
function accessesOf({ program }: NamedProgram, offset: number): Reference[] {
  const { mode, operand } = program.instructionAt(offset) ?? {};
  const isLiteral = ({ to }: Reference) => mode?.thumb !== undefined && to.address === operand;
  return program.referencesFrom(offset).filter((reference) => isAccess(reference) && !isLiteral(reference));
}

/** Says what an instruction reaches, where its own text does not. */
function remarksOn(named: NamedProgram, offset: number, text: string): string[] {
  const { program } = named;
  const { target, operand, mode } = program.instructionAt(offset) ?? {};
  const shown = (place: Place) => named.nameOf(place) ?? hexDigits(place.address, 4);
  const remarks = accessesOf(named, offset).flatMap((reference) => {
    const { kind, to } = reference;
    const name = nameOfAccess(named, reference);
    const isWritten =
      to.address === operand || text.includes(hexDigits(to.address & 0xffff, 2).toLowerCase());
    if (name ? text.includes(name) : isWritten && mode?.thumb === undefined) return [];
    return `${kind === "address" ? "=" : `${kind}s`} ${name ?? hexDigits(to.address, 4)}`;
  });
  const ways = program.referencesFrom(offset).filter((reference) => !isAccess(reference));
  const computed = ways.filter(({ to }) => to.address !== target).map(({ to }) => shown(to));
  const more = computed.length > MOST_DESTINATIONS ? ` and ${computed.length - MOST_DESTINATIONS} more` : "";
  if (computed.length > 0) remarks.push(`to ${computed.slice(0, MOST_DESTINATIONS).join(", ")}${more}`);
  if (program.referencesFrom(offset).some(({ isBankUnknown }) => isBankUnknown)) remarks.push("bank unknown");
  return remarks;
}

function linesOf(named: NamedProgram, offsets: number[]): TextLine[] {
  const { code } = named;
  const { symbols } = code;
  let [source, bank]: [string | undefined, number | undefined] = [undefined, undefined];
  return offsets.map((offset) => {
    const { pc, text } = named.decode(offset);
    const position = symbols.source.lineAt(pc, offset);
    const [isNewLine, isNewBank] = [
      formatSource(position) !== source,
      code.bankOf(offset, pc) !== (bank ?? code.bankOf(offset, pc)),
    ];
    [source, bank] = [formatSource(position), code.bankOf(offset, pc)];
    return {
      pc,
      text,
      label: symbols.nameAt(pc, offset),
      mark: named.hasRun(offset) ? undefined : NOT_RUN,
      remarks: [
        isNewBank && `bank ${bank}`,
        ...remarksOn(named, offset, text),
        isNewLine && source,
        symbols.commentAt(pc, offset),
      ],
    };
  });
}

function neighbourRow(named: NamedProgram, { place, links, hasRun, isBankUnknown }: Neighbour) {
  const { pc, bank } = named.describe(place);
  const sites = links.slice(0, MOST_SITES).map(({ from }) => formatAddress(named.placeOf(from).address));
  return {
    name: isBankUnknown && place.romOffset === undefined ? undefined : named.nameOf(place),
    pc,
    bank: named.hasBanks ? bank : undefined,
    at: sites.join(", ") + (links.length > MOST_SITES ? ` and ${links.length - MOST_SITES} more` : ""),
    by: links.some(({ kind }) => kind === "call") ? undefined : links[0]?.kind,
    ran: hasRun,
    bankUnknown: isBankUnknown || undefined,
  };
}

type Area = "variables" | "hardware" | "data";

function areaOf(
  named: NamedProgram,
  emulator: Emulator,
  { to, kind, isBankUnknown }: Reference,
): Area | undefined {
  const { addressMap, instrumentation } = named.code;
  if (addressMap.isRom(to.address)) return kind === "write" && !isBankUnknown ? "hardware" : "data";
  const region = emulator.bus.find(to.address)?.region;
  if (region?.kind === "ram" || isBankUnknown) return "variables";
  const isPort = instrumentation.isPort(to.address, "write") || instrumentation.isPort(to.address, "read");
  // A number that leads nowhere was not an address after all.
  return region || isPort || kind !== "address" ? "hardware" : undefined;
}

function touchedBy(named: NamedProgram, emulator: Emulator, offsets: number[]) {
  const { code, routines } = named;
  const accesses = offsets.flatMap((offset) => accessesOf(named, offset));
  const identity = ({ to, kind, isBankUnknown }: Reference) =>
    isBankUnknown
      ? `?${to.address}`
      : to.romOffset === undefined
        ? `${identityOf(code.instrumentation, emulator, to.address, kind === "write" ? kind : "read")}`
        : `#${to.romOffset}`;
  const rows = [...groupBy(accesses, identity).values()].flatMap((group) => {
    const used = group.filter(({ kind }) => kind !== "address");
    const [first] = (used.length > 0 ? used : group) as [Reference];
    const { address, romOffset } = first.to;
    const kinds = (["read", "write"] as const).filter((kind) => used.some((one) => one.kind === kind));
    const area = areaOf(named, emulator, first);
    // A pair of registers often holds a count that happens to be the address of some code.
    const isChance =
      used.length === 0 &&
      romOffset !== undefined &&
      routines.instructionAround(romOffset) !== undefined &&
      !named.program.isRoutine(routines.instructionAround(romOffset) as number);
    if (!area || isChance) return [];
    return {
      area,
      row: {
        name: nameOfAccess(named, first),
        address: formatAddress(address),
        romOffset: area === "data" && romOffset !== undefined ? formatAddress(romOffset) : undefined,
        access: kinds.join(", ") || "address",
        indexed: group.some(({ isIndexed }) => isIndexed) || undefined,
        ran: group.some(({ hasRun }) => hasRun) ? undefined : false,
        bankUnknown: first.isBankUnknown || undefined,
        comment: first.isBankUnknown ? undefined : code.symbols.commentAt(address, romOffset),
      },
    };
  });
  rows.sort((a, b) => Number(a.row.address) - Number(b.row.address));
  const inArea = (wanted: Area) => rows.filter(({ area }) => area === wanted).map(({ row }) => row);
  return { variables: inArea("variables"), hardware: inArea("hardware"), data: inArea("data") };
}

/** Returns as many items as fit. */
function fitting<Item>(items: Item[], characters: number, sizeOf: (item: Item) => number): Item[] {
  let total = 0;
  const count = items.findIndex((item, at) => {
    total += sizeOf(item);
    return at > 0 && total > characters;
  });
  return count < 0 ? items : items.slice(0, count);
}

function overview(named: NamedProgram, emulator: Emulator, entry: number, isWhole: boolean) {
  const whole = {
    callers: callersOf(named, entry).map((caller) => neighbourRow(named, caller)),
    callees: calleesOf(named, entry).map((callee) => neighbourRow(named, callee)),
    ...touchedBy(named, emulator, named.routines.at(entry).offsets),
  };
  const lists = { ...whole };
  const sizeOf = (value: object) => JSON.stringify(value).length + 1;
  // The shorter lists come first, and leave to the longer ones what they do not need of an equal share.
  const bySize = Object.entries(whole).sort(([, a], [, b]) => sizeOf(a) - sizeOf(b));
  let room = LIST_CHARACTERS;
  const cuts = bySize.flatMap(([name, rows]: [string, object[]], at) => {
    const kept = isWhole ? rows : fitting(rows, room / (bySize.length - at), sizeOf);
    room -= sizeOf(kept);
    Object.assign(lists, { [name]: kept });
    return kept.length < rows.length ? `${kept.length} of ${rows.length} ${name}` : [];
  });
  return {
    lists,
    notes: cuts.length > 0 ? [`Only ${cuts.join(", ")} are listed. Give a "limit" of lines for all.`] : [],
  };
}

export async function routine(context: DebugContext, args: RomPlaceRequest & PageRequest) {
  const asked = await NamedProgram.ask(context, args);
  const named = await NamedProgram.open(context);
  const entry = named.entryAt(asked);
  const { offsets } = named.routines.at(entry);
  const { skip, limit } = args;
  const first =
    skip === 0 ? overview(named, context.timeline.emulator, entry, limit !== undefined) : undefined;
  const room = limits.resultCharacters - SPARE_CHARACTERS - JSON.stringify(first ?? {}).length;
  const wanted = linesOf(named, offsets.slice(skip, skip + (limit ?? limits.resultCharacters / 8)));
  const sizeOf = (line: TextLine) => JSON.stringify(compactText([line])).length;
  const lines = limit === undefined ? fitting(wanted, Math.max(room, LEAST_TEXT), sizeOf) : wanted;
  const next = skip + lines.length;
  const place = named.placeOf(entry);
  const { pc, bank, romOffset } = named.describe(place);
  const { thumb, shortA, shortIndex } = named.decode(entry).mode;
  const entries = named.program.entryNames(entry);
  return {
    name: named.nameOf(place),
    pc,
    bank,
    romOffset,
    vectors: entries.length > 0 ? entries : undefined,
    mode: (thumb ?? shortA) === undefined ? undefined : { thumb, shortA, shortIndex },
    count: offsets.length,
    countRun: offsets.filter((offset) => named.hasRun(offset)).length,
    ...(next < offsets.length && { truncated: true, next }),
    text: compactText(lines),
    ...first?.lists,
    notes: notesIfAny([
      lines.some(({ mark }) => mark) && NOT_RUN_NOTE,
      ...(first?.notes ?? []),
      ...named.notes,
    ]),
  };
}
