/** Where the time went between two instructions, and how results show that. */
import type { CycleTotals } from "../../cores/instrumentation/tracer.ts";

export const NO_CYCLES: CycleTotals = { own: 0, idle: 0, stolen: 0, interrupt: 0 };

export function plus(a: CycleTotals, b: CycleTotals, times = 1): CycleTotals {
  return {
    own: a.own + b.own * times,
    idle: a.idle + b.idle * times,
    stolen: a.stolen + b.stolen * times,
    interrupt: a.interrupt + b.interrupt * times,
  };
}

export const minus = (a: CycleTotals, b: CycleTotals) => plus(a, b, -1);
export const elapsed = ({ own, idle, stolen, interrupt }: CycleTotals) => own + idle + stolen + interrupt;

/** `cycles` are the instructions' own, so they are the same wherever in a frame the code runs. */
export function showCycles({ own, ...rest }: CycleTotals) {
  const others = Object.entries(rest).filter(([, cycles]) => cycles !== 0);
  return { cycles: own, otherCycles: others.length > 0 ? Object.fromEntries(others) : undefined };
}
