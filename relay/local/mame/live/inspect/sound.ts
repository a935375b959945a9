import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { integer } from "../../../../../worker/base/calls/fields.ts";
import { CallError, messageOf } from "../../../../../worker/base/errors.ts";
import { limits } from "../../../../../worker/base/limits.ts";
import { decodeWav, levels } from "../../../../../worker/formats/sound/wav.ts";
import { resolvePath } from "../../../files/paths.ts";
import { filesOf, gateOf, overwrite } from "../../declare/files.ts";
import { FrameRunner } from "../frame-runner.ts";
import { liveOp } from "../live-tool.ts";
import { outputPath } from "./blocks.ts";

/** This is ten minutes of sound, which takes 115 MB. */
const MAX_FRAMES = 36_000;

export const wavOp = liveOp(
  {
    frames: integer(2, MAX_FRAMES).default(60).describe("To run and record. Default 60"),
    path: outputPath,
    overwrite,
  },
  async (context, { frames, path, ...args }) => {
    const { mame } = context;
    // The path is checked first, because a live MAME cannot undo the frames that it has run.
    await gateOf(context, args).check(resolvePath(path, mame.launch.setup.cwd));
    const recording = join(mame.launch.scratch, "sound.wav");
    const runner = new FrameRunner(context, frames, limits.timeBudgetMs / 1000);
    if (!(await mame.request("inspect_start_recording", { path: recording })))
      throw new CallError(
        "MAME cannot start a recording. If Lua began one, end it with sound:stop_recording().",
        409,
      );
    try {
      await runner.frames(frames);
    } finally {
      await mame.request("inspect_stop_recording");
    }
    const bytes = await readFile(recording);
    const written = await filesOf(context, args)
      .write(path, bytes)
      .catch((error) => {
        throw new CallError(
          `${messageOf(error)} The frames have run; their sound is in ${recording} until MAME ends.`,
        );
      });
    await rm(recording);
    const sound = decodeWav(bytes);
    const { sampleRate, channels, samples } = sound;
    const heard = levels(sound);
    return {
      path: written,
      frame: mame.frame,
      framesRun: runner.framesRun,
      stopped: runner.stopped,
      seconds: Number((samples.length / channels / sampleRate).toFixed(3)),
      sampleRate,
      channels,
      levels: heard,
      silent: heard.every(({ rms }) => rms === 0),
    };
  },
);
