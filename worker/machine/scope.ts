import { resolveAddress } from "../expressions/address.ts";
import type { Scope } from "../expressions/compile.ts";
import type { Timeline } from "../timeline/timeline.ts";

/** What an expression can name on a machine. */
export function scopeOf(timeline: Timeline): Scope {
  return {
    memory: () => timeline.emulator.bus,
    names: () => ["frame"],
    lookup: (name) => (name === "frame" ? () => timeline.frame : undefined),
  };
}

export function addressOn(address: number | string): number {
  return resolveAddress(address, { addressOf: () => undefined, names: () => [] });
}
