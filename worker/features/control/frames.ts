/** Runs frames and takes screenshots. */

import { compileExpression } from "../../base/expressions/compile.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { afterRunning, stepperFor } from "../../engine/calls/running.ts";
import { playSteps } from "../../engine/timeline/input-steps.ts";
import { scopeOf } from "../../engine/timeline/scope.ts";
import { screenHash } from "../../formats/pictures/picture.ts";
import { pngOf } from "../../formats/pictures/png.ts";
import type { Playing } from "./input.ts";

interface Stepping {
  frames: number;
  timeBudget?: number;
}

export async function step(context: MachineContext, args: Stepping) {
  const stepper = stepperFor(context, args.frames, args);
  await stepper.run(args.frames);
  return afterRunning(context, stepper, {});
}

export async function shoot({ timeline, files }: MachineContext, args: { scale: number; path?: string }) {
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

export async function stepAndShoot(
  context: MachineContext,
  args: Stepping & { scale: number; path?: string },
) {
  const stepper = stepperFor(context, args.frames, args);
  await stepper.run(args.frames);
  return { ...stepper.summary, ...(await shoot(context, args)) };
}

export async function stepUntil(
  context: MachineContext,
  args: { condition: string; maxFrames: number; buttons: string[]; port: number } & Playing,
) {
  const evaluate = compileExpression(args.condition, scopeOf(context.timeline));
  const holds = () => Boolean(evaluate());
  const stepper = stepperFor(context, args.maxFrames, args);
  const already = holds();
  const step = { port: args.port, buttons: args.buttons, frames: already ? 0 : args.maxFrames };
  const met = (await playSteps(context.timeline, stepper, [step], holds)) || already;
  return { met, ...afterRunning(context, stepper, args) };
}
