import { integer, overwrite, path } from "../base/calls/fields.ts";
import { frameCount, timeBudget } from "../engine/calls/running.ts";
import { shoot, step, stepAndShoot } from "../features/control/frames.ts";
import { type ConsoleTool, lazy, machineOp } from "./ops.ts";

const frames = frameCount.describe("Default 1, and 60 for verify");
const stepping = { frames: frames.default(1), timeBudget };
const shooting = {
  scale: integer(1, 12).default(1).describe("Whole-number enlargement"),
  path: path.optional().describe("Also write the PNG"),
  overwrite,
};

export const frame: ConsoleTool = {
  name: "frame",
  description: `Run frames and see the screen. 60 are about a second of play, and run far faster.
- step: run "frames" with the held buttons. "screenHash" is equal for equal pictures, which can save a screenshot. "lagFrames" counts frames in which the game read no controller.
- screenshot: a PNG at native size. Runs nothing.
- stepAndShot: both at once.
- verify: is the game drawing, moving and reading input, with no slowdown? "causes" says why a screen is blank. Looks "frames" ahead, then goes back.`,
  example: { op: "stepAndShot", frames: 60 },
  ops: {
    step: machineOp(stepping, step),
    screenshot: machineOp(shooting, shoot),
    stepAndShot: machineOp({ ...stepping, ...shooting }, stepAndShoot),
    verify: machineOp(
      { frames: frames.default(60), timeBudget },
      lazy(() => import("../features/verify/verify.ts"), "verify"),
    ),
  },
};
