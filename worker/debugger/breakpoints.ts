import { compileExpression, type Evaluator } from "../expressions/compile.ts";
import { scopeOf } from "../machine/scope.ts";
import { formatAddress } from "../memory/reader.ts";
import type { Stopped } from "../probes/description.ts";
import type { Watcher } from "../probes/lens.ts";
import type { Breakpoint } from "../storage/records.ts";
import { Accesses, describeAccess, type Target } from "./accesses.ts";
import type { Debugger, Moment } from "./debugger.ts";
import { checkIsOnBus } from "./watched-bytes.ts";

export interface Hit {
  moment: Moment;
  describe(): Record<string, unknown>;
}

/** A condition can also name the registers, and the `value` and `address` of the access. */
export function compileCondition(
  { timeline, lens }: Debugger,
  text: string,
): (cpu: Stopped, access: { value?: number | undefined; address: number }) => boolean {
  const scope = scopeOf(timeline);
  let now: { cpu: Stopped; value?: number | undefined; address: number };
  const own: Record<string, Evaluator> = {
    ...Object.fromEntries(
      Object.entries(lens.probes.registers).map(([name, register]) => [name, () => register.read(now.cpu)]),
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
    timeline.emulator.renewBus();
    return Boolean(evaluate());
  };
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
    const { target, offset, value, moment } = access;
    const address = ("address" in target.place ? target.place.address : target.place.offset) + offset;
    if (isWanted(moment) && target.holds(cpu, { value, address }))
      report({ moment, describe: () => ({ breakpoint: target.id, ...describeAccess(debug, access) }) });
  });
  const atCode = armed.flatMap(({ on, place, ...rest }) =>
    on === "pc" && "address" in place
      ? [{ ...rest, low: place.address, high: place.address + rest.length - 1 }]
      : [],
  );
  return {
    ...accesses.watcher,
    pcs:
      atCode.length > 0
        ? [Math.min(...atCode.map(({ low }) => low)), Math.max(...atCode.map(({ high }) => high))]
        : undefined,
    instruction(cpu, instruction) {
      for (const { id, low, high, romOffset, holds } of atCode) {
        const moment = { frame: debug.frame, instruction };
        if (cpu.pc < low || cpu.pc > high || !isWanted(moment)) continue;
        timeline.emulator.renewBus();
        const line = code.running(cpu);
        if (
          (romOffset !== undefined && line.romOffset !== romOffset + cpu.pc - low) ||
          !holds(cpu, { address: cpu.pc })
        )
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
