/** The ops of the `watch` tool. */

import type { Answer } from "../../../base/calls/declare.ts";
import { notesIfAny } from "../../../base/calls/notes.ts";
import { pageAs } from "../../../base/calls/paging.ts";
import { type PlaceRequest, watchedPlace } from "../../memory/place.ts";
import { AccessLog } from "../access-log.ts";
import { type DebugContext, whereNow } from "../debugging.ts";
import { lastWrite } from "../last-write.ts";
import { type ObserveRequest, observe } from "./observe.ts";

export async function findLastWrite(
  { debug, timeline, machine, batch }: DebugContext,
  args: PlaceRequest & { changed: boolean; goto: boolean; maxFrames: number },
): Promise<Answer> {
  const { place, length } = watchedPlace(timeline, args);
  const { moment, ...found } = await lastWrite(debug, place, length, {
    maxFrames: args.maxFrames,
    changesOnly: args.changed,
  });
  if (!moment || !args.goto) return found;
  machine.pause(batch);
  await debug.goTo(moment);
  return { ...found, ...whereNow(debug) };
}

export async function log(
  context: DebugContext,
  args: ObserveRequest & { ranges: (PlaceRequest & { on: "write" | "read" | "both" })[] },
): Promise<Answer> {
  const targets = args.ranges.flatMap((range) =>
    (range.on === "both" ? (["write", "read"] as const) : [range.on]).map((on) => ({
      on,
      ...watchedPlace(context.timeline, range),
    })),
  );
  const { observer, span } = await observe(
    context,
    args,
    (moments) => new AccessLog(context.debug, targets, moments),
  );
  return { ...span, ...pageAs("accesses", observer.list(), args), notes: notesIfAny(observer.notes()) };
}
