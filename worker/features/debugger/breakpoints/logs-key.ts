/** Tells whether a machine has logging breakpoints, without loading the debugger. */

import { type Breakpoint, breakpoints } from "../../../engine/storage/records.ts";
import type { SymbolTable } from "../../../engine/symbols/symbol-table.ts";
import type { Timeline } from "../../../engine/timeline/timeline.ts";

const serials = new WeakMap<SymbolTable, number>();
let lastSerial = 0;

export async function loggingBreakpoints({ run }: Timeline): Promise<Breakpoint[]> {
  return (await breakpoints.values(run.id)).filter(({ log }) => log !== undefined);
}

/** Returns a text that changes whenever what the logging breakpoints print could, or undefined if there are none. */
export async function logsKey(timeline: Timeline): Promise<string | undefined> {
  const logging = await loggingBreakpoints(timeline);
  if (logging.length === 0) return undefined;
  if (!serials.has(timeline.symbols)) serials.set(timeline.symbols, ++lastSerial);
  return JSON.stringify([serials.get(timeline.symbols), logging]);
}
