/** RAM search and snapshots. Each keeps its earlier readings with the run. */

import { hex } from "@scure/base";
import { DEFAULT_LIMIT, type PageRequest, pageAs, pageFrom } from "../../base/calls/paging.ts";
import { CallError, quote, unknownName } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import { copyAreas, describePlace } from "../../base/memory/areas.ts";
import { type Bus, readSpan } from "../../base/memory/bus.ts";
import { diffBytes } from "../../base/memory/diff.ts";
import type { ValueFormat } from "../../base/memory/reader.ts";
import {
  type Comparison,
  countMatches,
  listMatches,
  narrowSearch,
  type Search,
  startSearch,
} from "../../base/memory/search.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { requireOwn } from "../../engine/storage/actor.ts";
import { memorySnapshots, searches } from "../../engine/storage/records.ts";
import { optionalPlace, type PlaceRequest } from "./place.ts";

/** A search that is too broad to list shows this many of its matches. */
const SAMPLE = 5;

function report(bus: Bus, search: Search, request: PageRequest) {
  const take = (skip: number, limit: number) =>
    listMatches(search, skip, limit).map((match) => ({
      ...describePlace(bus, match.name, match.offset),
      value: match.value,
    }));
  const { items, position } = pageFrom(countMatches(search), take, request);
  return { ...position, matches: items };
}

/** A list that would be cut is of no use yet, so it gives way to where the matches are and how to narrow them. */
function summarize(bus: Bus, search: Search, limit: number | undefined) {
  if (limit !== undefined || countMatches(search) <= DEFAULT_LIMIT)
    return report(bus, search, { skip: 0, limit });
  const regions = search.areas.flatMap((area) => {
    const count = countMatches({ ...search, areas: [area] });
    const [first, last] = [area.kept.indexOf(1), area.kept.lastIndexOf(1)].map((at) =>
      formatAddress(area.offset + at),
    );
    return count > 0 ? [{ region: area.name, count, first, last }] : [];
  });
  const advice =
    'Too many to list. Play until the variable changes, and call op "searchNext". For a number on the screen, op "find" needs only two frames. Op "matches" lists them all.';
  return { ...report(bus, search, { skip: 0, limit: SAMPLE }), regions, notes: [advice] };
}

async function storedSearch({ timeline }: MachineContext): Promise<Search> {
  const search = await searches.get(timeline.run.id);
  if (!search)
    throw new CallError('No search is under way on this machine. Start one with op "search".', 409);
  return search;
}

export function search(
  { timeline, batch }: MachineContext,
  args: PlaceRequest & { value?: number; size: number; as: ValueFormat; limit?: number },
) {
  const { bus } = timeline.emulator;
  const areas = copyAreas(bus, optionalPlace(timeline, args), args.length);
  const { size, as, value } = args;
  const search = startSearch(areas, { size, as, endian: bus.endian, value });
  searches.put(batch, [timeline.run.id], search);
  return summarize(bus, search, args.limit);
}

export async function searchNext(
  context: MachineContext,
  args: { compare: Comparison; value?: number; limit?: number },
) {
  const before = await storedSearch(context);
  const { bus } = context.timeline.emulator;
  const search = narrowSearch(before, (...place) => readSpan(bus.spanIn(...place)), args.compare, args.value);
  searches.put(context.batch, [context.timeline.run.id], search);
  return summarize(bus, search, args.limit);
}

export async function matches(context: MachineContext, args: PageRequest) {
  return report(context.timeline.emulator.bus, await storedSearch(context), args);
}

export async function snapshot(context: MachineContext, args: PlaceRequest & { name: string }) {
  const { timeline, batch, session } = context;
  const before = await memorySnapshots.get(timeline.run.id, args.name);
  if (before) requireOwn(context, before.by, `The snapshot ${quote(args.name)}`);
  const areas = copyAreas(timeline.emulator.bus, optionalPlace(timeline, args), args.length);
  memorySnapshots.put(batch, [timeline.run.id, args.name], { frame: timeline.frame, areas, by: session });
  return { snapshot: args.name, length: areas.reduce((sum, { bytes }) => sum + bytes.length, 0) };
}

export async function diff({ timeline }: MachineContext, args: PageRequest & { name: string }) {
  const snapshot = await memorySnapshots.get(timeline.run.id, args.name);
  if (!snapshot) {
    const known = (await memorySnapshots.keys(timeline.run.id)).map(([, other]) => other);
    throw new CallError(
      `${unknownName("snapshot", args.name, known).message} Take one with op "snapshot".`,
      404,
    );
  }
  const { bus } = timeline.emulator;
  let changedBytes = 0;
  const changes = snapshot.areas.flatMap((area) => {
    const now = readSpan(bus.spanIn(area.name, area.offset, area.bytes.length));
    return diffBytes(area.bytes, now).map(({ offset, length }) => {
      changedBytes += length;
      const [before, after] = [area.bytes, now].map((bytes) =>
        hex.encode(bytes.subarray(offset, offset + length)),
      );
      return { ...describePlace(bus, area.name, area.offset + offset), before, after };
    });
  });
  return { sinceFrame: snapshot.frame, changedBytes, ...pageAs("changes", changes, args) };
}
