/** The op `events` of the `watch` tool. */

import { notesIfAny } from "../../../base/calls/notes.ts";
import { type PageRequest, pageFrom } from "../../../base/calls/paging.ts";
import { CallError, unknownName } from "../../../base/errors.ts";
import { parseNumber } from "../../../base/expressions/address.ts";
import { formatAddress } from "../../../base/hex.ts";
import type { FrameShape } from "../../../cores/instrumentation/description.ts";
import { pngOf } from "../../../formats/pictures/png.ts";
import type { Debugger } from "../debugger.ts";
import type { DebugContext } from "../debugging.ts";
import { drawEvents } from "./draw-events.ts";
import { eventsOf, type FrameEvent } from "./event-log.ts";
import type { EventKind } from "./kinds.ts";

const MOST_TOTALS = 24;
/** The totals and the shape take this much of a result. */
const RESERVED_CHARACTERS = 700;

interface Request extends PageRequest {
  frame?: number | undefined;
  kind?: EventKind | "all" | undefined;
  register?: string | number | undefined;
  scanline?: number | undefined;
  lastScanline?: number | undefined;
  picture: boolean;
}

const endFrameOf = ({ timeline: { journal } }: Debugger) => journal.endOf(journal.position.branch).frame;

/** Between frames it is the one whose picture is on the screen. */
function chooseFrame(debug: Debugger, frame: number | undefined): number {
  const [{ here }, end] = [debug, endFrameOf(debug)];
  if (frame !== undefined && frame > end)
    throw new CallError(`This branch ends at frame ${end}, so frame ${frame} has not been played.`);
  return frame ?? (here.instruction > 0 ? here.frame : Math.max(0, here.frame - 1));
}

/** A register is given by its name, or by any of its addresses. */
function registerTest(
  { tracer, timeline }: Debugger,
  register: string | number,
): (event: FrameEvent) => boolean {
  const { portNames = {}, readPortNames = {}, homeOfPort } = tracer.instrumentation;
  const named = [...Object.entries(portNames), ...Object.entries(readPortNames)];
  const wanted = String(register).toLowerCase();
  if (named.some(([, name]) => name.toLowerCase() === wanted))
    return ({ name, address }) => address !== undefined && name?.toLowerCase() === wanted;
  const port =
    typeof register === "number"
      ? register
      : (parseNumber(register) ?? timeline.symbols.get(register)?.address);
  if (port === undefined)
    throw unknownName(
      "register",
      String(register),
      named.map(([, name]) => name),
    );
  return ({ kind, address, length = 1 }) => {
    if (address === undefined) return false;
    const home = homeOfPort?.(port, kind === "read" ? "read" : "write", timeline.emulator) ?? port;
    return home >= address && home < address + length;
  };
}

function filterOf(debug: Debugger, args: Request): (event: FrameEvent) => boolean {
  const { kind, register, scanline, lastScanline = scanline } = args;
  const first = scanline ?? 0;
  if (lastScanline !== undefined && lastScanline < first)
    throw new CallError('"lastScanline" is before "scanline".');
  const isRegister = register === undefined ? () => true : registerTest(debug, register);
  return (event) =>
    (kind === undefined || kind === "all" || event.kind === kind) &&
    isRegister(event) &&
    (lastScanline === undefined ||
      (!!event.beam && event.beam.scanline >= first && event.beam.scanline <= lastScanline));
}

function describe({ code }: Debugger, event: FrameEvent) {
  const { kind, beam, cycle, name, address, value, length = 1, via, count, by, instructionIndex } = event;
  const { pc = null, bank, symbol, source } = by ? code.place(by) : {};
  return {
    scanline: beam?.scanline ?? null,
    dot: beam?.dot ?? null,
    cycle,
    kind,
    name,
    address: address === undefined ? undefined : formatAddress(address),
    value: address === undefined ? undefined : (value ?? null),
    length: length > 1 ? length : undefined,
    via,
    count,
    pc,
    bank,
    symbol,
    source,
    instructionIndex,
  };
}

/** How many events each register, interrupt or transfer has, the most frequent first. */
function totalsOf(events: FrameEvent[]): Record<string, number> {
  const totals = new Map<string, number>();
  for (const { name, address, kind, count = 1 } of events) {
    const key = `${kind} ${name ?? (address === undefined ? "" : formatAddress(address))}`.trim();
    totals.set(key, (totals.get(key) ?? 0) + count);
  }
  return Object.fromEntries([...totals].sort(([, a], [, b]) => b - a).slice(0, MOST_TOTALS));
}

/** An Atari 2600 game decides its frame's length itself, and can run past that of the frame before. */
function holding(shape: FrameShape, events: FrameEvent[]): FrameShape {
  const last = events.reduce(
    (most, { beam }) => Math.max(most, beam?.scanline ?? 0),
    shape.visible.scanlines[1],
  );
  return { ...shape, scanlines: Math.max(shape.scanlines, last + 1) };
}

export async function listEvents({ debug }: DebugContext, args: Request) {
  const frame = chooseFrame(debug, args.frame);
  const isWanted = filterOf(debug, args);
  const recorded = await eventsOf(debug, frame, args.kind === "read" || args.kind === "all");
  if (!recorded)
    throw new CallError(
      `The replay to frame ${frame} was stopped. Ask again, with a larger "timeBudget".`,
      409,
    );
  const shape = holding(recorded.shape, recorded.events);
  const events = recorded.events.filter(isWanted);
  const take = (skip: number, limit: number) =>
    events.slice(skip, skip + limit).map((event) => describe(debug, event));
  const { items, position } = pageFrom(events.length, take, args, RESERVED_CHARACTERS);
  const unplaced = events.filter(({ beam }) => !beam).length;
  return {
    shownFrame: frame,
    endFrame: endFrameOf(debug),
    shape,
    totals: totalsOf(events),
    ...position,
    events: items,
    notes: notesIfAny([
      unplaced > 0 &&
        `${unplaced} came while the display was off, so they have no scanline and are not drawn.`,
    ]),
    images:
      args.picture && args.skip === 0
        ? [pngOf(drawEvents({ ...recorded, shape }, events, `frame ${frame}`))]
        : [],
  };
}
