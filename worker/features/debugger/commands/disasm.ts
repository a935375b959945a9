/** The ops of the `disasm` tool. */

import type { Answer } from "../../../base/calls/declare.ts";
import { pageAs } from "../../../base/calls/paging.ts";
import { addressOn } from "../../../engine/timeline/scope.ts";
import { notesOnCode } from "../blind-spots.ts";
import type { DebugContext } from "../debugging.ts";
import { type ListingRequest, listing } from "../listing.ts";
import { logExecution, type ObserveRequest } from "./observe.ts";

export function at(
  { debug, timeline }: DebugContext,
  args: { address?: number | string; count?: number; before?: number; mode?: ListingRequest["mode"] },
): Promise<Answer> {
  const address = args.address === undefined ? undefined : addressOn(timeline, args.address);
  return listing(debug, { address, count: args.count ?? 16, before: args.before, mode: args.mode });
}

export async function xrefs(
  context: DebugContext,
  args: ObserveRequest & { address: number | string },
): Promise<Answer> {
  const target = addressOn(context.timeline, args.address);
  const label = typeof args.address === "string" ? context.timeline.symbols.find(args.address) : undefined;
  const { observer, span } = await logExecution(context, args);
  return {
    ...span,
    ...pageAs("xrefs", observer.references(target, label?.romOffset), args),
    notes: notesOnCode(context.debug),
  };
}

export async function functions(context: DebugContext, args: ObserveRequest): Promise<Answer> {
  const { observer, span } = await logExecution(context, args);
  return { ...span, ...pageAs("functions", observer.functions(), args), notes: notesOnCode(context.debug) };
}
