/** The ops of `timeline` that replay a span to look at it, and leave the machine where it was. */
import * as z from "zod";
import { expressions, integer, overwrite, path } from "../base/calls/fields.ts";
import { CallError } from "../base/errors.ts";
import { compileExpression } from "../base/expressions/compile.ts";
import { limits } from "../base/limits.ts";
import type { MachineContext } from "../engine/calls/context.ts";
import { timeBudget } from "../engine/calls/running.ts";
import { recordSound } from "../engine/play/speaker.ts";
import { scopeOf } from "../engine/timeline/scope.ts";
import { Stepper } from "../engine/timeline/stepper.ts";
import { drawChart, Series } from "../features/clips/draw-chart.ts";
import { sheetWriter } from "../features/clips/sheet-writer.ts";
import type { ClipSource, ClipWriter } from "../formats/pictures/clip.ts";
import { pngOf } from "../formats/pictures/png.ts";
import { type ConsoleOp, machineOp } from "./ops.ts";

const CHART = { frames: 3600, expressions: 8, changes: 240 };
const CLIP = { frames: 600, mostFrames: 18_000, pictures: 12, framesAtOnce: 8 };

/** Until a game has cleared its RAM, what is there would only spoil a chart's scale. */
const BOOT_FRAMES = 10;

export const frameNumber = integer(0, limits.runFrames);
const span = {
  from: frameNumber.optional().describe("First frame. Default: 60 s (chart) or 10 s (clip) before the last"),
  to: frameNumber.optional().describe("Last frame. Default: the present one"),
  timeBudget,
};

interface Span {
  from: number;
  to: number;
  timeBudget?: number | undefined;
}

function spanOf({ timeline }: MachineContext, args: Partial<Span>, usual: number): Span {
  const end = timeline.journal.endOf(timeline.journal.position.branch).frame;
  const to = args.to ?? ((args.from ?? -1) >= timeline.frame ? end : timeline.frame);
  const from = args.from ?? Math.max(to > BOOT_FRAMES ? BOOT_FRAMES : 0, to - usual);
  if (to > end || from >= to)
    throw new CallError(`Frames ${from} to ${to} are no span of this branch, which has frames 0 to ${end}.`);
  return { from, to, timeBudget: args.timeBudget };
}

/** `look` is called at the span's first frame, with a stepper for the rest. `around` wraps each frame. */
function review<Result>(
  { timeline, control }: MachineContext,
  { from, to, timeBudget }: Span,
  look: (stepper: Stepper) => Promise<Result>,
  around = (step: () => boolean) => step(),
): Promise<Result> {
  const { journal } = timeline;
  const { branch } = journal.position;
  return timeline.aside(async () => {
    await timeline.seek(journal.positionAt(branch, from));
    const replay = timeline.replayOn(journal.positionAt(branch, to));
    return look(new Stepper({ step: () => around(replay.step) }, control, replay.frames, timeBudget));
  });
}

async function writerFor(
  format: string,
  source: ClipSource,
  { from }: Span,
  count: number,
): Promise<ClipWriter> {
  if (format === "sheet") return sheetWriter(source, from + 1, count);
  if (source.frames > CLIP.mostFrames)
    throw new CallError(
      `A ${format} clip has ${CLIP.mostFrames} frames at most, and this span has ${source.frames}.`,
    );
  return format === "gif"
    ? (await import("../formats/pictures/gif.ts")).gifWriter(source)
    : (await import("../formats/pictures/webm.ts")).webmWriter(source);
}

export const reviewOps: Record<string, ConsoleOp> = {
  chart: machineOp({ expressions: expressions.max(CHART.expressions), ...span }, (context, args) => {
    const { timeline } = context;
    const range = spanOf(context, args, CHART.frames);
    const evaluators = args.expressions.map((text) => compileExpression(text, scopeOf(timeline)));
    const all = args.expressions.map(
      (text) => new Series(text, range, Math.floor(CHART.changes / evaluators.length)),
    );
    const sample = () => {
      for (const [at, evaluate] of evaluators.entries()) all[at]?.add(timeline.frame, evaluate());
      return false;
    };
    return review(context, range, async (stepper) => {
      sample();
      await stepper.run(range.to - range.from, sample);
      const series = all.map(({ expression, first, last, min, max, changeCount, changes }) => ({
        expression,
        first,
        last,
        min,
        max,
        changeCount,
        changes,
        truncated: changeCount > changes.length || undefined,
      }));
      return {
        from: range.from,
        to: timeline.frame,
        stopped: stepper.stopped,
        series,
        images: [pngOf(drawChart(all, range))],
      };
    });
  }),
  clip: machineOp(
    {
      format: z
        .enum(["sheet", "gif", "webm"])
        .optional()
        .describe('Default: by the ending of "path", else sheet'),
      path: path.optional(),
      overwrite,
      count: integer(1, 64).default(CLIP.pictures).describe("Pictures on a sheet. Default 12"),
      scale: integer(1, 4).default(2).describe("Of a GIF or WebM. Default 2"),
      ...span,
    },
    async (context, args) => {
      const { timeline, files } = context;
      const { core, fps } = timeline.emulator;
      const format = args.format ?? /\.(gif|webm)$/i.exec(args.path ?? "")?.[1]?.toLowerCase() ?? "sheet";
      const range = spanOf(context, args, CLIP.frames);
      const { width, height } = timeline.picture();
      const source = {
        frames: range.to - range.from,
        fps,
        sampleRate: core.environment.reported.sampleRate,
        width,
        height,
        scale: args.scale,
      };
      const writer = await writerFor(format, source, range, args.count);
      const record = (step: () => boolean) => {
        const sound = recordSound(core, step);
        writer.add(timeline.frame - range.from - 1, () => timeline.picture(), sound);
        return true;
      };
      const play = async (stepper: Stepper) => {
        while (stepper.framesRun < source.frames && !stepper.stopped) {
          await stepper.run(Math.min(CLIP.framesAtOnce, source.frames - stepper.framesRun));
          await writer.drain?.();
        }
        return { from: range.from, to: timeline.frame, stopped: stepper.stopped };
      };
      const played = await review(context, range, play, record);
      const bytes = await writer.finish();
      const delivered =
        format === "sheet" && args.path === undefined ? {} : await files.deliver(args.path, bytes);
      return {
        format,
        ...played,
        ...delivered,
        images: format === "sheet" ? [{ mimeType: "image/png", bytes }] : [],
      };
    },
  ),
};
