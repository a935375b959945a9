/** Records a range of frames as a contact sheet, a GIF or a WebM. */

import { CallError } from "../../base/errors.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import type { Stepper } from "../../engine/emulator/stepper.ts";
import { recordSound } from "../../engine/play/speaker.ts";
import type { ClipSource, ClipWriter } from "../../formats/pictures/clip.ts";
import { type FrameRange, rangeOf, replayRange } from "./replay-range.ts";
import { framesOfSheet, sheetWriter } from "./sheet-writer.ts";

const USUAL_FRAMES = 600;
const MOST_FRAMES = 18_000;
/** The encoder is given time to catch up after this many frames. */
const FRAMES_AT_ONCE = 8;

async function writerFor(
  format: string,
  source: ClipSource,
  { from }: FrameRange,
  count: number,
): Promise<ClipWriter> {
  if (format === "sheet") return sheetWriter(source, from + 1, count);
  if (source.frames > MOST_FRAMES)
    throw new CallError(
      `A ${format} clip has ${MOST_FRAMES} frames at most, and this span has ${source.frames}.`,
    );
  return format === "gif"
    ? (await import("../../formats/pictures/gif.ts")).gifWriter(source)
    : (await import("../../formats/pictures/webm.ts")).webmWriter(source);
}

export async function clip(
  context: MachineContext,
  args: Partial<FrameRange> & { format?: string; path?: string; count: number; scale: number },
) {
  const { timeline, files } = context;
  const { core, fps } = timeline.emulator;
  const format = args.format ?? /\.(gif|webm)$/i.exec(args.path ?? "")?.[1]?.toLowerCase() ?? "sheet";
  const range = rangeOf(context, args, USUAL_FRAMES);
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
      await stepper.run(Math.min(FRAMES_AT_ONCE, source.frames - stepper.framesRun));
      await writer.drain?.();
    }
    return { from: range.from, to: timeline.frame, stopped: stepper.stopped };
  };
  const played = await replayRange(context, range, play, record);
  const bytes = await writer.finish();
  const delivered =
    format === "sheet" && args.path === undefined ? {} : await files.deliver(args.path, bytes);
  return {
    format,
    ...played,
    ...delivered,
    pictured:
      format === "sheet"
        ? framesOfSheet(source, range.from + 1, args.count).filter((frame) => frame <= played.to)
        : undefined,
    images: format === "sheet" ? [{ mimeType: "image/png", bytes }] : [],
  };
}
