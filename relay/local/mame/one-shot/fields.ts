/** Arguments that several one-shot tools take. */
import * as z from "zod";
import { integer, path, record } from "../../../../worker/base/calls/fields.ts";
import { CallError } from "../../../../worker/base/errors.ts";
import { overwrite } from "../declare/files.ts";
import { machineArguments } from "../setup/resolve.ts";

/** This is about two days of emulated time. */
export const MAX_FRAMES = 10_000_000;

/** A label is written on one line of a log. */
export const label = z
  .string()
  .min(1)
  .max(200)
  .refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), "Give one line of text");

export const timeoutSec = integer(1, 86_400)
  .optional()
  .describe("Wall-clock limit. Default: frames / 60 + 35");
export const logPath = path.optional().describe("Default: a new file in the work directory");

const inputArguments = {
  injectPreset: z
    .enum(["none", "coin_start"])
    .default("none")
    .describe("coin_start inserts coins at frames 240 and 320 and presses start at 460. Default none"),
  inputSchedule: z
    .array(record({ frame: integer(0, MAX_FRAMES), field: label, value: integer(0, 0xffffffff) }))
    .max(100_000)
    .default([])
    .describe("Sets a field of get_ioports once that many frames have run: 1 holds a button, 0 releases it"),
};

/** The arguments of the tools that watch a CPU's accesses while the machine runs from power-on. */
export const tapArguments = {
  ...inputArguments,
  device: label.default(":maincpu").describe('The CPU. Default ":maincpu"'),
  logPath,
  overwrite,
  timeoutSec,
  ...machineArguments,
};

export function inputParameters(args: z.output<z.ZodObject<typeof inputArguments>>, frames: number) {
  const { injectPreset, inputSchedule } = args;
  const late = inputSchedule.find(({ frame }) => frame > frames);
  if (late)
    throw new CallError(
      `"inputSchedule" names frame ${late.frame}, but the run ends at ${frames}. Run more frames.`,
    );
  return { injectPreset, inputSchedule };
}
