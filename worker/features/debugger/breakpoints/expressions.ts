/** Compiles a breakpoint's condition and its message, which can also name registers, locals and the access. */

import { CallError, quote } from "../../../base/errors.ts";
import { compileExpression, type Evaluator, type Scope } from "../../../base/expressions/compile.ts";
import type { Stopped } from "../../../cores/instrumentation/description.ts";
import type { CodePlace } from "../code.ts";
import type { Debugger } from "../debugger.ts";
import { localsAt } from "../stack/locals.ts";
import { isSameLine, statementsAt } from "../statements.ts";
import type { Bound } from "./bind.ts";
import { compileMessage } from "./message.ts";

const NEGATIVE_VALUE = /\bvalue\s*((<|>=)\s*0\b|[<>=!]=?\s*-)/i;

/** What has just happened. For a breakpoint on code, `address` is the instruction's. */
interface Occasion {
  cpu: Stopped;
  address: number;
  value?: number | undefined;
}

export interface Verdict {
  /** What a logging breakpoint prints. */
  message?: string | undefined;
  /** Why the condition had no value. That counts as a hit, since the moment may be the one that was wanted. */
  conditionError?: string | undefined;
}

/** Returns undefined if the condition does not hold. */
export type Judge = (occasion: Occasion) => Verdict | undefined;

function scopeFor(
  debug: Debugger,
  breakpoint: Bound,
  place: CodePlace | undefined,
  now: () => Occasion,
): Scope {
  const { timeline, tracer } = debug;
  const { platform, rom, debug: session } = timeline.emulator;
  const scope: Scope = timeline.symbols.scopeOn({
    // Building the bus anew would cost a condition several times as much as all else.
    emulator: {
      platform,
      rom,
      get bus() {
        return session.quickBus;
      },
    },
    get frame() {
      return timeline.frame;
    },
  });
  const own: Record<string, Evaluator> = {
    ...Object.fromEntries(
      Object.entries(tracer.instrumentation.registers).map(([name, register]) => [
        name,
        () => register.read(now().cpu),
      ]),
    ),
    value: () => now().value ?? Number.NaN,
    address: () => now().address,
  };
  // The register `x` hides the C variable `_x`, but not a symbol that is itself spelt `x`.
  const isOwn = (name: string) =>
    Object.hasOwn(own, name.toLowerCase()) && timeline.symbols.get(name)?.name !== name;
  const hides = (name: string) => Object.hasOwn(own, name) || isOwn(name);
  const statement =
    place &&
    statementsAt(timeline.symbols.source, place).findLast(({ position }) =>
      isSameLine(position, breakpoint.source),
    );
  const findLocal = place && localsAt(debug, place, () => now().cpu, statement);
  // On a line or a function the user thinks in the source's terms, so there a local hides a register.
  const isInSource = breakpoint.code.some(({ kind }) => kind !== "instructions");
  return {
    ...scope,
    names: () => [...Object.keys(own), ...scope.names()],
    variable: (name) => {
      const local = isInSource || !hides(name) ? findLocal?.(name) : undefined;
      return local ?? (hides(name) ? undefined : scope.variable?.(name));
    },
    addressOf: (name, brackets) => (brackets && isOwn(name) ? undefined : scope.addressOf?.(name, brackets)),
    lookup: (name) => (hides(name) ? own[name.toLowerCase()] : scope.lookup(name)),
  };
}

function compileCondition(text: string, scope: Scope): Evaluator {
  if (NEGATIVE_VALUE.test(text) && !scope.variable?.("value"))
    throw new CallError(
      `In ${quote(text)}, "value" is never below 0. For a signed value, use the variable's name, or s8[address] and the like.`,
    );
  return compileExpression(text, scope);
}

/** With a `place`, the expressions can name its locals, and must be judged only there. */
export function compileJudge(debug: Debugger, breakpoint: Bound, place?: CodePlace): Judge {
  const { condition, log } = breakpoint;
  if (condition === undefined && log === undefined) return () => ({});
  let now: Occasion;
  const scope = scopeFor(debug, breakpoint, place, () => now);
  const holds = condition === undefined ? undefined : compileCondition(condition, scope);
  const print = log === undefined ? undefined : compileMessage(log, scope);
  return (occasion) => {
    now = occasion;
    let conditionError: string | undefined;
    try {
      if (holds && !holds()) return undefined;
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      conditionError = error.message;
    }
    return { message: print?.(), conditionError };
  };
}
