/** Plots expressions over a range of frames. */

import { CallError, quote } from "../../base/errors.ts";
import { NullPointerError } from "../../base/expressions/c-operators.ts";
import { compileExpression, type Evaluator, type Scope } from "../../base/expressions/compile.ts";
import { leavesOf } from "../../base/expressions/leaves.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { scopeOf } from "../../engine/timeline/scope.ts";
import { pngOf } from "../../formats/pictures/png.ts";
import { drawChart, Series } from "./draw-chart.ts";
import { type FrameRange, rangeOf, replayRange } from "./replay-range.ts";

const USUAL_FRAMES = 3600;
const MOST_SERIES = 16;
/** The expressions share this many listed changes. */
const MOST_CHANGES = 240;

/** A pointer is often null for a while, which leaves a gap in its series. */
function valueOrGap(evaluate: Evaluator, scope: Scope): number {
  try {
    return evaluate();
  } catch (error) {
    if (!(error instanceof NullPointerError)) throw error;
    scope.note?.(`The chart has gaps where ${quote(error.pointer)} is null.`);
    return Number.NaN;
  }
}

export function chart(context: MachineContext, args: Partial<FrameRange> & { expressions: string[] }) {
  const { timeline } = context;
  const range = rangeOf(context, args, USUAL_FRAMES);
  const scope = scopeOf(timeline);
  const texts = leavesOf(args.expressions, scope, MOST_SERIES);
  if (texts.length > MOST_SERIES)
    throw new CallError(
      `These hold ${texts.length} numbers, and a chart has ${MOST_SERIES} at most. Name fewer parts.`,
    );
  const evaluators = texts.map((text) => compileExpression(text, scope));
  const all = texts.map((text) => new Series(text, range, Math.floor(MOST_CHANGES / evaluators.length)));
  const sample = () => {
    for (const [at, evaluate] of evaluators.entries())
      all[at]?.add(timeline.frame, valueOrGap(evaluate, scope));
    return false;
  };
  return replayRange(context, range, async (stepper) => {
    sample();
    await stepper.run(range.to - range.from, sample);
    return {
      from: range.from,
      to: timeline.frame,
      stopped: stepper.stopped,
      series: all.map(({ report }) => report),
      images: [pngOf(drawChart(all, range))],
    };
  });
}
