import * as z from "zod";
import { integer } from "../../base/calls/fields.ts";
import { limits } from "../../base/limits.ts";
import { DEFAULT_FRAMES, LONGEST_SECONDS } from "../../base/protocol/exploration.ts";
import { buttons, frameCount, port } from "../../engine/calls/running.ts";

const expressions = z
  .preprocess((value) => (typeof value === "string" ? [value] : value), z.array(z.string()).max(64))
  .optional();

export const exploreArguments = {
  frames: frameCount.default(DEFAULT_FRAMES).describe(`The budget. Default ${DEFAULT_FRAMES}`),
  seed: integer(0, 0xffffffff).default(1),
  goal: z.string().optional().describe('A condition to reach, such as "level == 3"'),
  invariants: expressions.describe("Conditions that must hold after every frame"),
  cells: expressions.describe('Values that tell places apart, such as ["level", "u8[0x86] / 32"]'),
  buttons: buttons.optional().describe("The only ones to press. Default: all"),
  port,
  patience: z.number().min(1).max(600).default(30).describe("Game seconds that make a hang. Default 30"),
  maxFindings: integer(1, 16).default(10),
  coverage: z.boolean().default(true).describe("false: faster, but blind to new code"),
  shrink: z.boolean().default(true),
  workers: integer(1, 8).optional().describe("Default: the free cores"),
  timeBudget: z
    .number()
    .min(0.05)
    .max(LONGEST_SECONDS)
    .default(limits.timeBudgetMs / 1000)
    .describe("Seconds. Default 50"),
};

export type ExploreArguments = z.output<z.ZodObject<typeof exploreArguments>>;
