/** The ops of the `breakpoint` tool. */

import type { Answer } from "../../../base/calls/declare.ts";
import { notesIfAny } from "../../../base/calls/notes.ts";
import { CallError } from "../../../base/errors.ts";
import { formatAddress } from "../../../base/hex.ts";
import { limits } from "../../../base/limits.ts";
import { splitFileAndLine } from "../../../base/protocol/code-location.ts";
import type { MachineContext } from "../../../engine/calls/context.ts";
import { describeMaker, mayRemove, requireOwn } from "../../../engine/storage/actor.ts";
import { type Breakpoint, breakpoints, machines } from "../../../engine/storage/records.ts";
import { formatSource } from "../../../engine/symbols/source-map.ts";
import { pngOf } from "../../../formats/pictures/png.ts";
import { placeFields } from "../../memory/place.ts";
import { blindSpots } from "../blind-spots.ts";
import { Debugger, type Moment } from "../debugger.ts";
import { type DebugContext, whereNow } from "../debugging.ts";
import { lookBack } from "../look-back.ts";
import { type Bound, bind, isBound, stopsOf, tryToBind, type Unbound } from "./bind.ts";
import { renewLogsKey } from "./logs-key.ts";
import { type AddRequest, breakpointFor } from "./request.ts";
import { hitSearch, joinHits, stopAt, stoppingBreakpoints } from "./stopping.ts";
import { bindAll, checkBreakpoint, type Hit, watchBreakpoints } from "./watch.ts";

/** A function that is inlined can have hundreds of places. */
const LISTED_ADDRESSES = 8;

interface RunRequest {
  maxFrames: number;
  screenshot: boolean;
}

function describe(breakpoint: Bound | Unbound) {
  const { id, on, place, length, follows, condition, log } = breakpoint;
  const name = follows?.kind === "name" ? follows.address : undefined;
  if (!isBound(breakpoint)) {
    const source = follows?.kind === "line" ? formatSource(follows) : undefined;
    const number = name === undefined && source === undefined && { ...placeFields(place), length };
    return { id, on, ...number, name, source, condition, log, unbound: breakpoint.unbound };
  }
  const stops = breakpoint.code.flatMap(stopsOf);
  const addresses = stops.slice(0, LISTED_ADDRESSES).map(({ address }) => formatAddress(address));
  return {
    id,
    on,
    ...placeFields(place),
    length,
    name,
    source: formatSource(breakpoint.source),
    ...(stops.length > 1 && { places: stops.length, addresses }),
    condition,
    log,
  };
}

/** Says what became of the breakpoints whose lines or names have changed. */
function notesOnBinding(all: (Bound | Unbound)[]): string[] {
  return all.flatMap((one) => {
    if (!isBound(one)) return `Breakpoint ${one.id} is unbound. ${one.unbound}`;
    return one.isEdited
      ? `Breakpoint ${one.id} stays on ${formatSource(one.source)}, which has been edited.`
      : [];
  });
}

async function required(debug: Debugger): Promise<(Bound | Unbound)[]> {
  const all = await stoppingBreakpoints(debug);
  if (all.some(isBound)) return all;
  const reasons = notesOnBinding(all);
  throw new CallError(
    ['There is no breakpoint that can stop this machine. Set one with op "add".', ...reasons].join(" "),
    409,
  );
}

function report(context: DebugContext, all: (Bound | Unbound)[], hit: Hit | undefined, withPicture: boolean) {
  const { debug, timeline } = context;
  const unseen = all
    .filter(isBound)
    .flatMap((breakpoint) => blindSpots(debug, breakpoint, hit !== undefined));
  return {
    hit: hit ? stopAt(context, hit) : null,
    notes: notesIfAny([...unseen, ...notesOnBinding(all.filter((one) => !isBound(one)))]),
    ...(hit && whereNow(debug)),
    images: withPicture ? [pngOf(timeline.picture())] : [],
  };
}

function identityOf(breakpoint: Bound): string {
  const { on, place, length, code, source, condition, log, by, follows } = breakpoint;
  const name = follows?.kind === "name" ? follows.address : undefined;
  return JSON.stringify([on, place, length, code, source, name, condition, log, by]);
}

function rearmOnCommit({ batch, machine, timeline }: MachineContext): void {
  batch.onCommit(() => {
    machine.player.rearm();
    renewLogsKey(timeline);
  });
}

/** A run can bring breakpoints from another machine, so their ids count as used too. */
async function lastIdOn({ machine }: MachineContext, all: Breakpoint[]): Promise<number> {
  return Math.max((await machines.get(machine.name))?.lastBreakpointId ?? 0, all.at(-1)?.id ?? 0);
}

function storeLastId({ batch, machine }: MachineContext, lastBreakpointId: number): void {
  machines.update(batch, [machine.name], (record) => record && { ...record, lastBreakpointId });
}

export async function add(context: DebugContext, args: AddRequest): Promise<Answer> {
  const { timeline, batch, debug, session } = context;
  const all = await breakpoints.values(timeline.run.id);
  const id = (await lastIdOn(context, all)) + 1;
  const added = bind(timeline, { ...breakpointFor(timeline, args), id, by: session });
  checkBreakpoint(debug, added);
  const same = all
    .map((known) => tryToBind(timeline, known))
    .find((known) => isBound(known) && identityOf(known) === identityOf(added));
  const asked = splitFileAndLine(args.address)?.line;
  const hasMoved = asked !== undefined && asked !== added.source?.line;
  const notes = notesIfAny([
    hasMoved && `No code starts at line ${asked}, so the breakpoint is at ${formatSource(added.source)}.`,
  ]);
  if (same) return { ...describe(same), notes };
  if (all.length >= limits.breakpoints)
    throw new CallError(`A machine can have ${limits.breakpoints} breakpoints. Remove some.`);
  const { code, source, isEdited, ...record } = added;
  breakpoints.put(batch, [timeline.run.id, id], record);
  storeLastId(context, id);
  rearmOnCommit(context);
  return { ...describe(added), notes };
}

export async function remove(context: MachineContext, { id }: { id?: number }): Promise<Answer> {
  const { timeline, batch, session } = context;
  const all = await breakpoints.values(timeline.run.id);
  // An older romtab did not record who set a breakpoint.
  const isOwn = ({ by }: Breakpoint) => (by === undefined ? mayRemove(context, by) : by === session);
  const chosen = all.filter((known) => (id === undefined ? isOwn(known) : known.id === id));
  for (const known of chosen) requireOwn(context, known.by, `Breakpoint ${known.id}`);
  const removed = chosen.map((known) => known.id);
  if (id !== undefined && removed.length === 0)
    throw new CallError(`There is no breakpoint ${id}. op "list" gives them.`, 404);
  for (const known of removed) breakpoints.delete(batch, timeline.run.id, known);
  if (removed.length > 0) storeLastId(context, await lastIdOn(context, all));
  rearmOnCommit(context);
  const others = id === undefined ? all.filter((known) => !isOwn(known)) : [];
  if (others.length === 0) return { removed };
  const how = others.every(({ by }) => mayRemove(context, by))
    ? 'To remove one all the same, give its "id".'
    : "A link cannot remove them.";
  const left = others.map((known) => known.id);
  return { removed, left, notes: [`The breakpoints that others set are left: ${left.join(", ")}. ${how}`] };
}

export async function list({ timeline, session }: MachineContext): Promise<Answer> {
  const stored = await breakpoints.values(timeline.run.id);
  // Only expressions need the debugger, which can take seconds to load.
  const all = stored.some(({ condition, log }) => (condition ?? log) !== undefined)
    ? bindAll(await Debugger.open(timeline), stored)
    : stored.map((one) => tryToBind(timeline, one));
  const rows = all.map((one) => ({
    ...describe(one),
    by: one.by === undefined || one.by === session ? undefined : describeMaker(one.by, session),
  }));
  return { breakpoints: rows, notes: notesIfAny(notesOnBinding(all)) };
}

export async function status({ machine, timeline }: MachineContext): Promise<Answer> {
  const { running, hit } = machine.status;
  return { running, hit: hit ?? null, ...(hit && whereNow(await Debugger.open(timeline))) };
}

export async function runToHit(context: DebugContext, args: RunRequest): Promise<Answer> {
  const { debug } = context;
  const all = await required(debug);
  const { watcher, found } = hitSearch(debug, all.filter(isBound), debug.here);
  const framesRun = await debug.runForward(watcher, args.maxFrames, () => found()?.moment);
  return { framesRun, ...report(context, all, found(), args.screenshot) };
}

export async function reverseToHit(context: DebugContext, args: RunRequest): Promise<Answer> {
  const { debug } = context;
  const all = await required(debug);
  const watch = (isWanted: (moment: Moment) => boolean, found: (hit: Hit) => void) => {
    let latest: Hit | undefined;
    return watchBreakpoints(debug, all.filter(isBound), isWanted, (hit) => {
      latest = joinHits(latest, hit);
      found(latest);
    });
  };
  const { found, searchedTo } = await lookBack(debug, Math.max(0, debug.here.frame - args.maxFrames), watch, {
    includesHere: false,
  });
  if (found) await debug.goTo(found.moment);
  return {
    searchedTo: found ? undefined : searchedTo,
    ...report(context, all, found, args.screenshot),
  };
}
