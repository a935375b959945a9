import { ONLY_OP } from "../base/calls/declare.ts";
import { exploreArguments } from "../features/explorer/arguments.ts";
import { type ConsoleTool, lazy, machineOp } from "./ops.ts";

export const explore: ConsoleTool = {
  name: "explore",
  description: `Playtest from where the machine stands. It keeps states that reached something new (by "cells", or else by RAM, code run and the picture), returns to them and tries seeded input, on all free cores. The machine does not move, and the same seed and budget give the same findings.
A finding's kind is crash (with lastInstructions), hang (no input read, or no change of picture, for good), invariant or goal. Each is shrunk, confirmed by replay and left as a mark, for timeline "seek" or regression "capture". Expressions are as in runUntil. A goal with no invariants ends the search. The image shows the screens found, with their frames.`,
  example: { frames: 20000, seed: 1, invariants: ["u8[0x17] <= 3"] },
  ops: {
    [ONLY_OP]: machineOp(
      exploreArguments,
      lazy(() => import("../features/explorer/explore.ts"), "exploreFrom"),
    ),
  },
};
