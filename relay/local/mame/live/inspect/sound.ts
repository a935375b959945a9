import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { integer } from "../../../../../worker/base/calls/fields.ts";
import { CallError, messageOf } from "../../../../../worker/base/errors.ts";
import { limits } from "../../../../../worker/base/limits.ts";
import { decodeWav, levels } from "../../../../../worker/formats/sound/wav.ts";
import { resolvePath } from "../../../files/paths.ts";
import { filesOf, gateOf, overwrite } from "../../declare/files.ts";
import { liveOp } from "../live-tool.ts";
import { Run } from "../run.ts";
import { outputPath } from "./blocks.ts";

/** Ten minutes, which is 115 MB. */
const MAX_FRAMES = 36_000;

export const wavOp = liveOp(
  {
    frames: integer(2, MAX_FRAMES).default(60).describe("To run and record. Default 60"),
    path: outputPath,
    overwrite,
  },
  async (context, { frames, path, ...leave }) => {
    const { mame } = context;
    // A live MAME cannot take back its frames, so a refusal comes first.
    await gateOf(context, leave).check(resolvePath(path, mame.launch.setup.cwd));
    const recording = join(mame.launch.scratch, "sound.wav");
    const run = new Run(context, frames, limits.timeBudgetMs / 1000);
    if (!(await mame.request("inspect_start_recording", { path: recording })))
      throw new CallError(
        "MAME cannot start a recording. If Lua began one, end it with sound:stop_recording().",
        409,
      );
    try {
      await run.frames(frames);
    } finally {
      await mame.request("inspect_stop_recording");
    }
    const bytes = await readFile(recording);
    const written = await filesOf(context, leave)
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
      framesRun: run.framesRun,
      stopped: run.stopped,
      seconds: Number((samples.length / channels / sampleRate).toFixed(3)),
      sampleRate,
      channels,
      levels: heard,
      silent: heard.every(({ rms }) => rms === 0),
    };
  },
);
