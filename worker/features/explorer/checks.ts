import { unlessRefused } from "../../base/errors.ts";
import { compileExpression } from "../../base/expressions/compile.ts";
import { type Named, scopeOf } from "../../engine/timeline/scope.ts";

export interface Check {
  kind: "invariant" | "goal";
  expression: string;
}

/** RAM holds rubbish until a game has set itself up. */
const BOOT_FRAMES = 120;

/** Compiles an expression that gives undefined while it reads missing memory, such as a bank that is switched out. */
export function lenient(expression: string, machine: Named): () => number | undefined {
  const evaluate = compileExpression(expression, scopeOf(machine));
  return () => unlessRefused(evaluate);
}

/**
 * Returns a test to call after each frame, which says whether the invariant is broken or the goal is met. In a search
 * `fromPowerOn`, a hit that was already there in the frame before is ignored while the game boots.
 */
export function watchCheck({ kind, expression }: Check, machine: Named, fromPowerOn: boolean): () => boolean {
  const evaluate = lenient(expression, machine);
  const isHit = () => {
    const value = evaluate();
    return value !== undefined && Boolean(value) === (kind === "goal");
  };
  // This also gives `changed` and `prev` their first value.
  let wasHit = isHit();
  return () => {
    const isExcused = wasHit && fromPowerOn && machine.frame < BOOT_FRAMES;
    wasHit = isHit();
    return wasHit && !isExcused;
  };
}
