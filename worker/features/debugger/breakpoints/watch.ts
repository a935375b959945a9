/** Arms breakpoints as a watcher of the instrumented core. */

import { CallError } from "../../../base/errors.ts";
import { formatAddress } from "../../../base/hex.ts";
import { AddressFilter } from "../../../cores/instrumentation/address-filter.ts";
import type { Watcher } from "../../../cores/instrumentation/tracer.ts";
import type { Breakpoint } from "../../../engine/storage/records.ts";
import { formatSource, type SourcePosition } from "../../../engine/symbols/source-map.ts";
import type { Decoded } from "../../../formats/instructions/instruction.ts";
import { Accesses } from "../accesses.ts";
import type { Debugger, Moment } from "../debugger.ts";
import { describeAccess } from "../describe-access.ts";
import { isSameLine } from "../statements.ts";
import { checkIsOnBus, type Target, WatchedBytes } from "../watched-bytes.ts";
import { Arrivals, mirrorMask } from "./arrivals.ts";
import { type Bound, stopsOf, tryToBind, type Unbound } from "./bind.ts";
import { compileJudge, type Judge, type Verdict } from "./expressions.ts";

export interface Hit extends Verdict {
  breakpoint: number;
  moment: Moment;
  /** The line that was asked for, which can share its address with others. */
  source?: SourcePosition | undefined;
  /** The other breakpoints that were hit at the same moment. */
  also?: number[] | undefined;
  describe(): Record<string, unknown>;
}

const isOnData = (breakpoint: Bound): breakpoint is Bound & Target => breakpoint.on !== "pc";

/** Throws if a breakpoint could never be hit, or its expressions mean nothing at any of its places. */
export function checkBreakpoint(debug: Debugger, breakpoint: Bound): void {
  checkIsOnBus(debug, breakpoint);
  if (isOnData(breakpoint)) new WatchedBytes(debug, [breakpoint]);
  const stops = breakpoint.code.flatMap(stopsOf).filter(({ length }) => length === 1);
  const errors: CallError[] = [];
  for (const stop of stops.length > 0 ? stops : [undefined]) {
    try {
      compileJudge(debug, breakpoint, stop && { pc: stop.address, romOffset: stop.romOffset });
      return;
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      errors.push(error);
    }
  }
  throw errors[0];
}

export function bindAll(debug: Debugger, stored: Breakpoint[]): (Bound | Unbound)[] {
  return stored.map((one) => tryToBind(debug.timeline, one, (bound) => checkBreakpoint(debug, bound)));
}

/** Each place has its own locals, so the expressions are compiled for it when it first runs. */
function judgesOf(debug: Debugger, breakpoint: Bound): (ran: Decoded) => Judge {
  const judges = new Map<string, Judge>();
  const compile = (ran: Decoded | undefined): Judge => {
    try {
      return compileJudge(debug, breakpoint, ran);
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      return () => ({ conditionError: error.message });
    }
  };
  return (ran) => {
    const place = breakpoint.length === 1 ? ran : undefined;
    const key = `${place?.pc} ${place?.romOffset}`;
    const judge = judges.get(key) ?? compile(place);
    judges.set(key, judge);
    return judge;
  };
}

/**
 * The breakpoints must have passed `checkBreakpoint`. `isWanted` is asked first, so that a hit which cannot count costs
 * no condition.
 */
export function watchBreakpoints(
  debug: Debugger,
  breakpoints: Bound[],
  isWanted: (moment: Moment) => boolean,
  report: (hit: Hit) => void,
): Watcher {
  const { code } = debug;
  const targets = breakpoints
    .filter(isOnData)
    .map((target) => ({ ...target, judge: compileJudge(debug, target) }));
  const accesses = new Accesses(debug, targets, (access, cpu) => {
    const { target, reached, shown, moment } = access;
    const address =
      ("address" in target.place ? target.place.address : target.place.offset) + reached.first.offset;
    const verdict = isWanted(moment) && target.judge({ cpu, value: shown.value, address });
    if (!verdict) return;
    const describe = () => ({ breakpoint: target.id, ...describeAccess(debug, access), ...verdict });
    report({ ...verdict, breakpoint: target.id, moment, describe });
  });
  const atCode = breakpoints
    .filter(({ on }) => on === "pc")
    .map((breakpoint) => ({
      breakpoint,
      arrivals: new Arrivals(debug, breakpoint.code),
      judgeAt: judgesOf(debug, breakpoint),
    }));
  const ranges = atCode.flatMap(({ breakpoint }) => breakpoint.code);
  return {
    ...accesses.watcher,
    pcs: AddressFilter.of(
      ranges.map(({ address, length }) => ({
        interval: [address, address + length - 1],
        mask: mirrorMask(debug, address),
      })),
    ),
    instruction(cpu, instruction) {
      const ran = code.running(cpu);
      const reached = atCode.filter(({ arrivals }) => arrivals.see(ran, instruction));
      if (reached.length > 1) {
        // Lines that an optimiser has put at one address still run in the order of the source.
        const lines = debug.timeline.symbols.source.statementsAt(ran.pc, ran.romOffset);
        const turnOf = ({ source }: Bound) => lines.findIndex((line) => isSameLine(line, source));
        reached.sort((a, b) => turnOf(a.breakpoint) - turnOf(b.breakpoint));
      }
      for (const { breakpoint, judgeAt } of reached) {
        const moment = { frame: debug.frame, instruction };
        const verdict = isWanted(moment) && judgeAt(ran)({ cpu, address: cpu.pc });
        if (!verdict) continue;
        const source = breakpoint.follows?.kind === "line" ? breakpoint.source : undefined;
        const describe = () => ({
          breakpoint: breakpoint.id,
          on: "pc",
          ...code.place(ran),
          ...(source && { source: formatSource(source) }),
          instruction: ran.text,
          address: formatAddress(ran.pc),
          value: null,
          ...verdict,
        });
        report({ ...verdict, breakpoint: breakpoint.id, moment, source, describe });
      }
    },
  };
}
