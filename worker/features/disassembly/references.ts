/** The `disasm` ops that list references and routines. */

import { pageAs } from "../../base/calls/paging.ts";
import { CallError } from "../../base/errors.ts";
import { groupBy } from "../../base/group-by.ts";
import { formatAddress } from "../../base/hex.ts";
import type { CodeLocation } from "../../base/protocol/code-location.ts";
import type { Place } from "../analysis/program.ts";
import { notesOnCode } from "../debugger/blind-spots.ts";
import { keyOf } from "../debugger/code.ts";
import { logExecution, type ObserveRequest } from "../debugger/commands/observe.ts";
import type { DebugContext } from "../debugger/debugging.ts";
import type { RomPlaceRequest } from "../patching/places.ts";
import { NamedProgram } from "./named-program.ts";
import { type Match, referencesTo } from "./static-references.ts";

export interface Xref extends CodeLocation {
  /** An entry of a table, or a vector, has none. */
  instruction: string | undefined;
  kind: string;
  /** How often it ran in the frames that were looked at. */
  count: number;
  /** Whether it has made this reference in any play. */
  ran: boolean;
  access?: string | undefined;
  /** The address that it names, where that is before the wanted one. */
  base?: string | undefined;
  bankUnknown?: true | undefined;
}

const isData = ({ kind }: Match) => kind === "read" || kind === "write" || kind === "address";

function detailsOf(matches: Match[]) {
  const [{ distance, to }] = matches as [Match];
  return {
    access: [...new Set(matches.filter(isData).map(({ kind }) => kind))].join(", ") || undefined,
    base: distance > 0 ? formatAddress(to.address) : undefined,
    bankUnknown: matches.every(({ isBankUnknown }) => isBankUnknown) || undefined,
  };
}

/** An operand that was seen to name the wanted address may be known to mean another bank. */
function meansOtherBank({ program }: NamedProgram, from: number | undefined, wanted: Place): boolean {
  const named =
    from === undefined ? [] : program.referencesFrom(from).filter(({ to }) => to.address === wanted.address);
  const isOther = ({ to }: { to: Place }) => to.romOffset !== undefined && to.romOffset !== wanted.romOffset;
  return wanted.romOffset !== undefined && named.length > 0 && named.every(isOther);
}

export async function xrefs(context: DebugContext, args: ObserveRequest & RomPlaceRequest) {
  if (args.address === undefined && args.offset === undefined)
    throw new CallError('Give the "address" to find references to, or its "offset" in the file.');
  // An address means what was mapped there before any new frames ran.
  const asked = await NamedProgram.ask(context, args);
  const { observer, span } = await logExecution(context, args);
  const named = await NamedProgram.open(context);
  const place = named.locate(asked);
  const matches = groupBy(referencesTo(named, context.timeline.emulator, place), ({ from }) => from);
  const rows = new Map<number, Xref>();
  for (const { line, kind, count } of observer.references(
    place.address,
    asked.isBankGiven ? place.romOffset : undefined,
  )) {
    const offset = line.romOffset ?? named.program.offsetOf(line.pc);
    const own = matches.get(offset ?? -1);
    if (!own && kind === "data" && meansOtherBank(named, offset, place)) continue;
    const details = own && kind === "data" ? detailsOf(own) : {};
    const location = named.code.place({ pc: line.pc, romOffset: offset });
    rows.set(offset ?? keyOf(line), {
      ...location,
      instruction: line.text,
      kind,
      count,
      ran: true,
      ...details,
    });
  }
  const counts = observer.countsByPlace();
  for (const [from, own] of matches) {
    const [first] = own as [Match];
    const source = named.placeOf(from);
    if (rows.has(from) || source.address === undefined) continue;
    const { address: pc } = source;
    const runs = counts.get(from) ?? counts.get(keyOf({ pc, romOffset: undefined })) ?? 0;
    rows.set(from, {
      ...named.describe(source),
      instruction: named.routines.isInstruction(from) ? named.decode(from).text : undefined,
      kind: isData(first) ? "data" : first.kind,
      count: isData(first) ? runs : 0,
      ran: own.some(({ hasRun }) => hasRun),
      ...detailsOf(own),
    });
  }
  const rank = (row: Xref) => (row.bankUnknown || row.base ? 3 : 0) + (row.count > 0 ? 0 : row.ran ? 1 : 2);
  const ordered = [...rows].sort(([a, first], [b, second]) => rank(first) - rank(second) || a - b);
  return {
    ...span,
    ...pageAs(
      "xrefs",
      ordered.map(([, row]) => row),
      args,
    ),
    notes: notesOnCode(context.debug, ...named.notes),
  };
}

/** Lists the routines that were called in some frames, and with `all` also every other that is known. */
export async function functions(context: DebugContext, args: ObserveRequest & { all?: boolean | undefined }) {
  const { observer, span } = await logExecution(context, args);
  const called = observer.functions();
  if (!args.all) return { ...span, ...pageAs("functions", called, args), notes: notesOnCode(context.debug) };
  const named = await NamedProgram.open(context);
  const listed = new Set(
    called.map(({ pc, romOffset }) => Number(romOffset ?? named.program.offsetOf(Number(pc)))),
  );
  const rows: unknown[] = called.map((row) => ({ ...row, ran: true }));
  for (let offset = 0; offset < named.program.rom.length; offset++)
    if (named.program.isRoutine(offset) && !listed.has(offset))
      rows.push({ ...named.describe(named.placeOf(offset)), calls: 0, ran: named.hasRun(offset) });
  return { ...span, ...pageAs("functions", rows, args), notes: notesOnCode(context.debug, ...named.notes) };
}
