/** The `disasm` ops that list references and routines. */

import type { Answer } from "../../base/calls/declare.ts";
import { pageAs } from "../../base/calls/paging.ts";
import { locateOn } from "../../engine/timeline/scope.ts";
import { notesOnCode } from "../debugger/blind-spots.ts";
import { logExecution, type ObserveRequest } from "../debugger/commands/observe.ts";
import type { DebugContext } from "../debugger/debugging.ts";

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
