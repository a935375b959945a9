/** The ops of the `disasm` tool. */

import type { Answer } from "../../../base/calls/declare.ts";
import { pageAs } from "../../../base/calls/paging.ts";
import { locateOn } from "../../../engine/timeline/scope.ts";
import { notesOnCode } from "../blind-spots.ts";
import type { DebugContext } from "../debugging.ts";
import { type ListingRequest, listing } from "../listing.ts";
import { logExecution, type ObserveRequest } from "./observe.ts";

export function at(
  { debug, timeline }: DebugContext,
  args: { address?: number | string; count?: number; before?: number; mode?: ListingRequest["mode"] },
): Promise<Answer> {
  const { address, romOffset } = args.address === undefined ? {} : locateOn(timeline, args.address);
  return listing(debug, {
    address,
    romOffset,
    count: args.count ?? 16,
    before: args.before,
    mode: args.mode,
  });
}

export async function xrefs(
  context: DebugContext,
  args: ObserveRequest & { address: number | string },
): Promise<Answer> {
  const { address, romOffset } = locateOn(context.timeline, args.address);
  const { observer, span } = await logExecution(context, args);
  return {
    ...span,
    ...pageAs("xrefs", observer.references(address, romOffset), args),
    notes: notesOnCode(context.debug),
  };
}

export async function functions(context: DebugContext, args: ObserveRequest): Promise<Answer> {
  const { observer, span } = await logExecution(context, args);
  return { ...span, ...pageAs("functions", observer.functions(), args), notes: notesOnCode(context.debug) };
}
