/** The ops of the `breakpoint` tool. */

import type { Answer } from "../../../base/calls/declare.ts";
import { notesIfAny } from "../../../base/calls/notes.ts";
import { CallError } from "../../../base/errors.ts";
import { formatAddress } from "../../../base/hex.ts";
import { limits } from "../../../base/limits.ts";
import type { MachineContext } from "../../../engine/calls/context.ts";
import { requireOwn } from "../../../engine/storage/actor.ts";
import { type Breakpoint, breakpoints } from "../../../engine/storage/records.ts";
import { pngOf } from "../../../formats/pictures/png.ts";
import { placeFields } from "../../memory/place.ts";
import { blindSpots } from "../blind-spots.ts";
import { compare, type Moment } from "../debugger.ts";
import { type DebugContext, whereNow } from "../debugging.ts";
import { lookBack } from "../look-back.ts";
import { type Bound, bind, stopsOf } from "./bind.ts";
import { type AddRequest, breakpointFor } from "./request.ts";
import { type Hit, watchBreakpoints } from "./watch.ts";

interface RunRequest {
  maxFrames: number;
  screenshot: boolean;
}

function describe({ id, on, place, length, condition, code, source }: Bound) {
  const stops = code.flatMap(stopsOf);
  return {
    id,
    on,
    ...placeFields(place),
    length,
    source: source && `${source.file}:${source.line}`,
    addresses: stops.length > 1 ? stops.map(({ address }) => formatAddress(address)) : undefined,
    condition,
  };
}

async function stored({ timeline }: MachineContext): Promise<Bound[]> {
  return (await breakpoints.values(timeline.run.id)).map((breakpoint) => bind(timeline, breakpoint));
}

async function required(context: DebugContext): Promise<Bound[]> {
  const all = await stored(context);
  if (all.length === 0)
    throw new CallError('There is no breakpoint on this machine. Set one with op "add".', 409);
  return all;
}

function report(context: DebugContext, armed: Breakpoint[], hit: Hit | undefined, withPicture: boolean) {
  const { debug, timeline } = context;
  return {
    hit: hit?.describe() ?? null,
    notes: notesIfAny(armed.flatMap((breakpoint) => blindSpots(debug, breakpoint, hit !== undefined))),
    ...(hit && whereNow(debug)),
    images: withPicture ? [pngOf(timeline.picture())] : [],
  };
}

export async function add(context: DebugContext, args: AddRequest): Promise<Answer> {
  const { timeline, batch, debug, session } = context;
  const all = await stored(context);
  const added = bind(timeline, {
    ...breakpointFor(timeline, args),
    id: (all.at(-1)?.id ?? 0) + 1,
    by: session,
  });
  const keyOf = (breakpoint: Bound) =>
    JSON.stringify([describe({ ...breakpoint, id: 0 }), breakpoint.romOffset, breakpoint.by]);
  const same = all.find((known) => keyOf(known) === keyOf(added));
  if (same) return describe(same);
  if (all.length >= limits.breakpoints)
    throw new CallError(`A machine can have ${limits.breakpoints} breakpoints. Remove some.`);
  // Arming the breakpoint now throws if it could never be hit.
  watchBreakpoints(
    debug,
    [added],
    () => false,
    () => {},
  );
  const { code, source, ...record } = added;
  breakpoints.put(batch, [timeline.run.id, added.id], record);
  return describe(added);
}

export async function remove(context: MachineContext, { id }: { id?: number }): Promise<Answer> {
  const chosen = (await stored(context)).filter((known) => id === undefined || known.id === id);
  for (const known of chosen) requireOwn(context, known.by, `Breakpoint ${known.id}`);
  const removed = chosen.map((known) => known.id);
  if (id !== undefined && removed.length === 0)
    throw new CallError(`There is no breakpoint ${id}. op "list" gives them.`, 404);
  for (const known of removed) breakpoints.delete(context.batch, context.timeline.run.id, known);
  return { removed };
}

export async function list(context: MachineContext): Promise<Answer> {
  return { breakpoints: (await stored(context)).map(describe) };
}

export async function runToHit(context: DebugContext, args: RunRequest): Promise<Answer> {
  const { debug } = context;
  const { here } = debug;
  let hit: Hit | undefined;
  const all = await required(context);
  const watcher = watchBreakpoints(
    debug,
    all,
    (moment) => !hit && compare(moment, here) > 0,
    (found) => {
      hit = found;
    },
  );
  const framesRun = await debug.runForward(watcher, args.maxFrames, () => hit?.moment);
  return { framesRun, ...report(context, all, hit, args.screenshot) };
}

export async function reverseToHit(context: DebugContext, args: RunRequest): Promise<Answer> {
  const { debug } = context;
  const all = await required(context);
  const watch = (isWanted: (moment: Moment) => boolean, found: (hit: Hit) => void) =>
    watchBreakpoints(debug, all, isWanted, found);
  const { found, searchedTo } = await lookBack(debug, Math.max(0, debug.here.frame - args.maxFrames), watch, {
    includesHere: false,
  });
  if (found) await debug.goTo(found.moment);
  return {
    searchedTo: found ? undefined : searchedTo,
    ...report(context, all, found, args.screenshot),
  };
}
