import { CallError, quote } from "../../../base/errors.ts";
import { compileExpression, type Evaluator } from "../../../base/expressions/compile.ts";
import { formatAddress } from "../../../base/hex.ts";
import type { Stopped } from "../../../cores/instrumentation/description.ts";
import type { Watcher } from "../../../cores/instrumentation/tracer.ts";
import { scopeOf } from "../../../engine/timeline/scope.ts";
import { Accesses } from "../accesses.ts";
import type { Debugger, Moment } from "../debugger.ts";
import { describeAccess } from "../describe-access.ts";
import { checkIsOnBus, type Target } from "../watched-bytes.ts";
import { Arrivals, mirrorMask } from "./arrivals.ts";
import type { Bound } from "./bind.ts";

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

/** `isWanted` is asked first, so that a hit which cannot count costs no condition. */
export function watchBreakpoints(
  debug: Debugger,
  breakpoints: Bound[],
  isWanted: (moment: Moment) => boolean,
  report: (hit: Hit) => void,
): Watcher {
  const { code } = debug;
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
  const atCode = armed
    .filter(({ on }) => on === "pc")
    .map((breakpoint) => ({ ...breakpoint, arrivals: new Arrivals(debug, breakpoint.code) }));
  const ranges = atCode.flatMap(({ code }) => code);
  const pcMask = Math.min(...ranges.map(({ address }) => mirrorMask(debug, address)));
  const lowest = Math.min(...ranges.map(({ address }) => address & pcMask));
  const highest = Math.max(...ranges.map(({ address, length }) => (address & pcMask) + length - 1));
  return {
    ...accesses.watcher,
    ...(atCode.length > 0 && { pcMask, pcs: [highest > pcMask ? 0 : lowest, highest] as const }),
    instruction(cpu, instruction) {
      const line = code.running(cpu);
      for (const { id, holds, arrivals } of atCode) {
        const moment = { frame: debug.frame, instruction };
        if (!arrivals.see(line, instruction) || !isWanted(moment) || !holds(cpu, { address: cpu.pc }))
          continue;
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
