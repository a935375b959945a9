import type { Answer } from "../base/calls/declare.ts";
import { integer, overwrite, path } from "../base/calls/fields.ts";
import type { MachineContext } from "../engine/calls/context.ts";
import { afterRunning, frameCount, stepperFor, timeBudget } from "../engine/calls/running.ts";
import { verify } from "../features/verify/verify.ts";
import { screenHash } from "../formats/pictures/picture.ts";
import { pngOf } from "../formats/pictures/png.ts";
import { type ConsoleTool, machineOp } from "./ops.ts";

const VERIFY_FRAMES = 60;

const frames = frameCount.describe("Default 1, and 60 for verify");
const stepping = { frames: frames.default(1), timeBudget };
const shooting = {
  scale: integer(1, 12).default(1).describe("Whole-number enlargement"),
  path: path.optional().describe("Also write the PNG"),
  overwrite,
};

async function shoot(
  { timeline, files }: MachineContext,
  args: { scale: number; path?: string },
): Promise<Answer> {
  const picture = timeline.picture();
  const image = pngOf(picture, args.scale);
  return {
    screenHash: screenHash(picture),
    width: picture.width * args.scale,
    height: picture.height * args.scale,
    path: args.path === undefined ? undefined : await files.write(args.path, image.bytes),
    notes: timeline.emulator.core.frameBuffer
      ? undefined
      : ["Nothing is drawn yet, as no frame has run since power-on. Step first."],
    images: [image],
  };
}

export const frame: ConsoleTool = {
  name: "frame",
  description: `Run frames and see the screen. 60 are about a second of play, and run far faster.
- step: run "frames" with the held buttons. "screenHash" is equal for equal pictures, which can save a screenshot. "lagFrames" counts frames in which the game read no controller.
- screenshot: a PNG at native size. Runs nothing.
- stepAndShot: both at once.
- verify: is the game drawing, moving and reading input, with no slowdown? "causes" says why a screen is blank. Looks "frames" ahead, then goes back.`,
  example: { op: "stepAndShot", frames: 60 },
  ops: {
    step: machineOp(stepping, async (context, args) => {
      const stepper = stepperFor(context, args.frames, args);
      await stepper.run(args.frames);
      return afterRunning(context, stepper, {});
    }),
    screenshot: machineOp(shooting, shoot),
    stepAndShot: machineOp({ ...stepping, ...shooting }, async (context, args) => {
      const stepper = stepperFor(context, args.frames, args);
      await stepper.run(args.frames);
      return { ...stepper.summary, ...(await shoot(context, args)) };
    }),
    verify: machineOp({ frames: frames.default(VERIFY_FRAMES), timeBudget }, ({ timeline, control }, args) =>
      verify(timeline, control, args),
    ),
  },
};
