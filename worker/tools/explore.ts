import * as z from "zod";
import { ONLY_OP } from "../calls/declare.ts";
import { integer } from "../calls/fields.ts";
import { DEFAULT_FRAMES, LONGEST_SECONDS } from "../explorer/report.ts";
import { limits } from "../protocol/limits.ts";
import { type ConsoleTool, machineOp } from "./ops.ts";
import { buttons, frameCount, port } from "./running.ts";

const expressions = z
  .preprocess((value) => (typeof value === "string" ? [value] : value), z.array(z.string()).max(64))
  .optional();

const shape = {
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

export type ExploreArguments = z.output<z.ZodObject<typeof shape>>;

export const explore: ConsoleTool = {
  name: "explore",
  description: `Playtest from where the machine stands. It keeps states that reached something new (by "cells", or else by RAM, code run and the picture), returns to them and tries seeded input, on all free cores. The machine does not move, and the same seed and budget give the same findings.
A finding's kind is crash (with lastInstructions), hang (no input read, or no change of picture, for good), invariant or goal. Each is shrunk, confirmed by replay and left as a mark, for timeline "seek" or regression "capture". Expressions are as in runUntil. A goal with no invariants ends the search. The image shows the screens found, with their frames.`,
  example: { frames: 20000, seed: 1, invariants: ["u8[0x17] <= 3"] },
  ops: {
    [ONLY_OP]: machineOp(shape, async (context, args) => {
      const { exploreFrom } = await import("../explorer/explore.ts");
      return exploreFrom(context, args);
    }),
  },
};
