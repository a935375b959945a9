import * as z from "zod";
import { expressions, overwrite } from "../base/calls/fields.ts";
import { frameCount } from "../engine/calls/running.ts";
import { portArguments } from "../features/regression/arcade-trace/arguments.ts";
import { fileInput, siteUrl } from "./fields.ts";
import { type ConsoleTool, debugOp, lazy, machineOp, workspaceOp } from "./ops.ts";

const DAY_SECONDS = 86_400;

const text = z.string().min(1);
const path = text.optional().describe("A *.playtest.json, or a .zip of it and its files");
const rom = text.optional().describe("The path of another ROM to use");
const mark = text.optional().describe("End the run at this mark");
const conditions = z.array(z.string()).max(64).optional();

const playing = {
  path,
  base64: fileInput.base64,
  rom,
  replay: text.optional().describe("Path for the failing run"),
  overwrite,
  site: siteUrl.describe("The page that a replay link opens"),
  full: z.boolean().default(false).describe("Shorten no list"),
  timeBudget: z.number().min(0.05).max(DAY_SECONDS).optional().describe("Seconds. Default 50"),
};

export const regression: ConsoleTool = {
  name: "regression",
  description: `Tests that replay a run on the next build. \`romtab test\` runs them in CI.
- capture: write the run so far as an editable file. By default it expects the picture and defined variables. In "expect", a condition must hold at the end and any other expression keeps its value. "invariants" must hold after every frame.
- check: play a file from power-on, on no machine. A failed picture shows expected, actual, difference. "update" accepts new values and pictures.
- diverge: play a file's inputs, or without "path" this machine's, on "rom" and "other", and give the first frame where each differs.
- lockstep, or diverge with "trace": check this port of an arcade game against the original's tick trace. See help.
A file: {"rom": "game.nes", "invariants": ["u8[7] < 4"], "steps": [{"buttons": ["start"], "frames": 2}, {"until": "u8[6] == 1", "maxFrames": 60}, {"expect": "u8[7]", "equals": 3}, {"picture": "start.png"}]}`,
  details: `lockstep: The port gets each tick's inputs through "buttons", and "fields" are compared whenever it reaches "routine". It stops before the first "tick" that differs, with both values and the port's "write".`,
  example: { op: "check", path: "tests/level-1.playtest.json" },
  ops: {
    capture: machineOp(
      {
        path,
        overwrite,
        rom,
        mark,
        expect: conditions.describe('Such as ["score", "lives > 0"]'),
        invariants: conditions,
        picture: z.boolean().optional().describe("Expect it at the end and at marks"),
        responds: frameCount.optional().describe("Frames within which it must then read input"),
      },
      lazy(() => import("../features/regression/capture.ts"), "capture"),
    ),
    check: workspaceOp(
      { changes: false },
      { ...playing, update: z.boolean().default(false) },
      lazy(() => import("../workspace/regression/check.ts"), "check"),
    ),
    diverge: workspaceOp(
      { changes: false },
      {
        ...playing,
        other: text.optional().describe("The second ROM: a path or library game"),
        mark,
        compare: z
          .array(z.enum(["picture", "ram"]))
          .optional()
          .describe('Default: both, unless there are "expressions"'),
        expressions: expressions.optional(),
        ...z.object(portArguments).partial().shape,
      },
      lazy(() => import("../workspace/regression/diverge.ts"), "diverge"),
    ),
    lockstep: debugOp(
      { moves: true },
      { ...portArguments, base64: playing.base64 },
      lazy(() => import("../features/regression/arcade-trace/compare-port.ts"), "comparePort"),
    ),
  },
};
