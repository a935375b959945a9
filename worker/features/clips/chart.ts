/** Plots expressions over a range of frames. */

import { compileExpression } from "../../base/expressions/compile.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { scopeOf } from "../../engine/timeline/scope.ts";
import { pngOf } from "../../formats/pictures/png.ts";
import { drawChart, Series } from "./draw-chart.ts";
import { type FrameRange, rangeOf, replayRange } from "./replay-range.ts";

const USUAL_FRAMES = 3600;
/** The expressions share this many listed changes. */
const MOST_CHANGES = 240;

export function chart(context: MachineContext, args: Partial<FrameRange> & { expressions: string[] }) {
  const { timeline } = context;
  const range = rangeOf(context, args, USUAL_FRAMES);
  const evaluators = args.expressions.map((text) => compileExpression(text, scopeOf(timeline)));
  const all = args.expressions.map(
    (text) => new Series(text, range, Math.floor(MOST_CHANGES / evaluators.length)),
  );
  const sample = () => {
    for (const [at, evaluate] of evaluators.entries()) all[at]?.add(timeline.frame, evaluate());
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
