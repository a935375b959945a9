import * as z from "zod";
import { integer, overwrite, path } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import { limits } from "../base/limits.ts";
import { buttons, port, timeBudget } from "../engine/calls/running.ts";
import { type ConsoleTool, lazy, machineOp } from "./ops.ts";

const frames = integer(1, limits.audioFrames).describe("record: default 120");
const listening = { buttons: buttons.default([]).describe("Held meanwhile"), port, ...paging, timeBudget };

export const audio: ConsoleTool = {
  name: "audio",
  description: `Hear the game.
- record: runs "frames", so the machine moves. Gives silence, level, clipping, pitch, melody, a waveform and a spectrogram.
- inspect: the machine does not move. Gives levels and, on NES, GB and SMS chips, each channel's note and volume; with "frames", how they will change.`,
  example: { op: "record", frames: 120, buttons: ["a"], path: "jump.wav" },
  defaultOp: "inspect",
  ops: {
    record: machineOp(
      {
        frames: frames.default(120),
        path: path.optional().describe("Write the WAV here"),
        overwrite,
        base64: z.boolean().default(false).describe("Return the WAV"),
        picture: z.boolean().default(true).describe("Default true"),
        ...listening,
      },
      lazy(() => import("../features/audio/record.ts"), "record"),
    ),
    inspect: machineOp(
      { frames: frames.optional(), ...listening },
      lazy(() => import("../features/audio/inspect.ts"), "inspect"),
    ),
  },
};
