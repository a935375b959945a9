import { CallError, quote } from "../../base/errors.ts";
import { compileExpression, type Evaluator } from "../../base/expressions/compile.ts";
import { formatAddress } from "../../base/hex.ts";
import { byteAt, byteIn } from "../../base/memory/bus.ts";
import type { Stopped } from "../../cores/instrumentation/description.ts";
import type { Watcher } from "../../cores/instrumentation/tracer.ts";
import type { Breakpoint } from "../../engine/storage/records.ts";
import { scopeOf } from "../../engine/timeline/scope.ts";
import { Accesses } from "./accesses.ts";
import type { Debugger, Moment } from "./debugger.ts";
import { describeAccess } from "./describe-access.ts";
import { checkIsOnBus, type Target } from "./watched-bytes.ts";

export interface Hit {
  moment: Moment;
  describe(): Record<string, unknown>;
}

const NEGATIVE_VALUE = /\bvalue\s*((<|>=)\s*0\b|[<>=!]=?\s*-)/i;

/** A condition can also name the registers, and the `value` and `address` of the access. */
function compileCondition(
  { timeline, tracer }: Debugger,
  text: string,
): (cpu: Stopped, access: { value?: number | undefined; address: number }) => boolean {
  if (NEGATIVE_VALUE.test(text))
    throw new CallError(
      `In ${quote(text)}, "value" is never below 0. For a signed value, use the variable's name, or s8[address] and the like.`,
    );
  const scope = scopeOf(timeline);
  let now: { cpu: Stopped; value?: number | undefined; address: number };
  const own: Record<string, Evaluator> = {
    ...Object.fromEntries(
      Object.entries(tracer.instrumentation.registers).map(([name, register]) => [
        name,
        () => register.read(now.cpu),
      ]),
    ),
    value: () => now.value ?? Number.NaN,
    address: () => now.address,
  };
  // The register `x` hides the C variable `_x`, but not a symbol that is itself spelt `x`.
  const isOwn = (name: string) =>
    Object.hasOwn(own, name.toLowerCase()) && timeline.symbols.get(name)?.name !== name;
  const evaluate = compileExpression(text, {
    ...scope,
    names: () => [...Object.keys(own), ...scope.names()],
    addressOf: (name, brackets) => (brackets && isOwn(name) ? undefined : scope.addressOf?.(name, brackets)),
    lookup: (name) =>
      Object.hasOwn(own, name) || isOwn(name) ? own[name.toLowerCase()] : scope.lookup(name),
  });
  return (cpu, access) => {
    now = { cpu, ...access };
    return Boolean(evaluate());
  };
}

/** Mirrors of ROM lie a multiple of this apart. A `narrow` bus has 16 bits. */
const ROM_PERIODS = { narrow: 0x800, wide: 0x8000 };

/** The low bits that an instruction's address shares with all its mirrors. */
function mirrorMask({ timeline: { emulator } }: Debugger, address: number): number {
  const size = emulator.bus.find(address)?.region.bytes.length ?? Number.POSITIVE_INFINITY;
  const period = emulator.platform.cpus[0].addressBits > 16 ? ROM_PERIODS.wide : ROM_PERIODS.narrow;
  return Math.min(period, 2 ** Math.floor(Math.log2(size))) - 1;
}

/** `isWanted` is asked first, so that a hit which cannot count costs no condition. */
export function watchBreakpoints(
  debug: Debugger,
  breakpoints: Breakpoint[],
  isWanted: (moment: Moment) => boolean,
  report: (hit: Hit) => void,
): Watcher {
  const { code, timeline } = debug;
  for (const breakpoint of breakpoints) checkIsOnBus(debug, breakpoint);
  const armed = breakpoints.map((breakpoint) => ({
    ...breakpoint,
    holds: breakpoint.condition === undefined ? () => true : compileCondition(debug, breakpoint.condition),
  }));
  const targets = armed.filter(
    (breakpoint): breakpoint is typeof breakpoint & Target => breakpoint.on !== "pc",
  );
  const accesses = new Accesses(debug, targets, (access, cpu) => {
    const { target, reached, shown, moment } = access;
    const address =
      ("address" in target.place ? target.place.address : target.place.offset) + reached.first.offset;
    if (isWanted(moment) && target.holds(cpu, { value: shown.value, address }))
      report({ moment, describe: () => ({ breakpoint: target.id, ...describeAccess(debug, access) }) });
  });
  const atCode = armed.flatMap(({ on, place, ...rest }) =>
    on === "pc" && "address" in place ? [{ ...rest, low: place.address }] : [],
  );
  const pcMask = Math.min(...atCode.map(({ low }) => mirrorMask(debug, low)));
  const lowest = Math.min(...atCode.map(({ low }) => low & pcMask));
  const highest = Math.max(...atCode.map(({ low, length }) => (low & pcMask) + length - 1));
  /** A breakpoint on a label keeps to that label's bank. One on a number means whatever is there when the code runs. */
  const covers = ({ low, length, romOffset }: (typeof atCode)[number], cpu: Stopped) => {
    for (let at = (cpu.pc - low) & pcMask; at < length; at += pcMask + 1) {
      const wanted = romOffset === undefined ? undefined : byteIn("rom", romOffset + at);
      if (wanted === undefined && cpu.pc === low + at) return true;
      const running = byteAt(timeline.emulator.bus, cpu.pc);
      if (running !== undefined && running === (wanted ?? byteAt(timeline.emulator.bus, low + at)))
        return true;
    }
    return false;
  };
  return {
    ...accesses.watcher,
    ...(atCode.length > 0 && { pcMask, pcs: [highest > pcMask ? 0 : lowest, highest] as const }),
    instruction(cpu, instruction) {
      for (const breakpoint of atCode) {
        const { id, holds } = breakpoint;
        const moment = { frame: debug.frame, instruction };
        if (!isWanted(moment) || !covers(breakpoint, cpu) || !holds(cpu, { address: cpu.pc })) continue;
        const line = code.running(cpu);
        report({
          moment,
          describe: () => ({
            breakpoint: id,
            on: "pc",
            ...code.place(line),
            instruction: line.text,
            address: formatAddress(line.pc),
            value: null,
          }),
        });
      }
    },
  };
}
