/** The ops of the `breakpoint` tool. */

import type { Answer } from "../../../base/calls/declare.ts";
import { notesIfAny } from "../../../base/calls/notes.ts";
import { CallError } from "../../../base/errors.ts";
import { limits } from "../../../base/limits.ts";
import type { MachineContext } from "../../../engine/calls/context.ts";
import { requireOwn } from "../../../engine/storage/actor.ts";
import { type Breakpoint, breakpoints } from "../../../engine/storage/records.ts";
import { pngOf } from "../../../formats/pictures/png.ts";
import { type PlaceRequest, placeFields, watchedPlace } from "../../memory/place.ts";
import { blindSpots } from "../blind-spots.ts";
import { type Hit, watchBreakpoints } from "../breakpoints.ts";
import { compare, type Moment } from "../debugger.ts";
import { type DebugContext, whereNow } from "../debugging.ts";
import { lookBack } from "../look-back.ts";

interface RunRequest {
  maxFrames: number;
  screenshot: boolean;
}

function describe({ id, on, place, length, condition }: Breakpoint) {
  return { id, on, ...placeFields(place), length, condition };
}

function stored({ timeline }: MachineContext): Promise<Breakpoint[]> {
  return breakpoints.values(timeline.run.id);
}

async function required(context: DebugContext): Promise<Breakpoint[]> {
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

export async function add(
  context: DebugContext,
  args: PlaceRequest & Pick<Breakpoint, "on" | "condition">,
): Promise<Answer> {
  const { timeline, batch, debug } = context;
  const all = await stored(context);
  if (all.length >= limits.breakpoints)
    throw new CallError(`A machine can have ${limits.breakpoints} breakpoints. Remove some.`);
  const { place, length } = watchedPlace(timeline, args, args.on === "pc");
  if (args.on === "pc" && !("address" in place)) throw new CallError('A breakpoint on pc needs "address".');
  const romOffset =
    args.on === "pc" && typeof args.address === "string"
      ? timeline.symbols.get(args.address)?.romOffset
      : undefined;
  const added = {
    id: (all.at(-1)?.id ?? 0) + 1,
    on: args.on,
    place,
    length,
    condition: args.condition,
    romOffset,
    by: context.session,
  };
  // Arming the breakpoint now throws if it could never be hit.
  watchBreakpoints(
    debug,
    [added],
    () => false,
    () => {},
  );
  breakpoints.put(batch, [timeline.run.id, added.id], added);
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
