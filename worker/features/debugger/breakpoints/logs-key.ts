/** Tells whether a machine has logging breakpoints, without loading the debugger. */

import { type Breakpoint, breakpoints } from "../../../engine/storage/records.ts";
import type { SymbolTable } from "../../../engine/symbols/symbol-table.ts";
import type { Timeline } from "../../../engine/timeline/timeline.ts";

/** Each call that runs frames asks for the key. A build, which can bring breakpoints too, replaces the symbols. */
const keys = new WeakMap<SymbolTable, string | undefined>();
let lastSerial = 0;

export async function loggingBreakpoints({ run }: Timeline): Promise<Breakpoint[]> {
  return (await breakpoints.values(run.id)).filter(({ log }) => log !== undefined);
}

/** Returns a text that changes whenever what the logging breakpoints print could, or undefined if there are none. */
export async function logsKey(timeline: Timeline): Promise<string | undefined> {
  const { symbols } = timeline;
  if (!keys.has(symbols)) {
    const hasLogs = (await loggingBreakpoints(timeline)).length > 0;
    keys.set(symbols, hasLogs ? String(++lastSerial) : undefined);
  }
  return keys.get(symbols);
}

/** Call it once a change to a machine's breakpoints has been stored. */
export function renewLogsKey({ symbols }: Timeline): void {
  keys.delete(symbols);
}
