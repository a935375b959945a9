/** What the tools that run frames have in common. */
import * as z from "zod";
import type { Answer } from "../../base/calls/declare.ts";
import { integer } from "../../base/calls/fields.ts";
import { limits } from "../../base/limits.ts";
import { PERSON_SESSION } from "../../base/protocol/wire.ts";
import { screenHash } from "../../formats/pictures/picture.ts";
import { pngOf } from "../../formats/pictures/png.ts";
import { lagCaveats } from "../emulator/caveat-log.ts";
import { Stepper } from "../emulator/stepper.ts";
import type { MachineContext } from "./context.ts";

export const frameCount = integer(1, limits.framesPerCall);
export const timeBudget = z.number().min(0.05).max(600).optional().describe("Seconds. Default 50");
export const screenshot = z.boolean().default(false).describe("Add the picture");
export const port = integer(0, 15).default(0).describe("0 is player one");
export const buttons = z
  .preprocess(
    (value) => (typeof value === "string" ? [value] : value),
    z.array(z.union([z.string(), z.int().min(0).max(9).transform(String)])),
  )
  .describe('Such as ["right", "a"]');

export function stepperFor(
  { machine, timeline, control, session }: MachineContext,
  total: number,
  args: { timeBudget?: number },
): Stepper {
  // A frame that the person steps has their buttons down, and an agent's has not.
  if (session === PERSON_SESSION) machine.player.liveInput.pressHeld();
  else timeline.buttons.releaseUnset();
  return new Stepper(timeline, control, total, args.timeBudget);
}

/** Describes how a run of frames ended, with the picture if it was asked for. */
export function afterRunning(
  { timeline }: MachineContext,
  stepper: Stepper,
  args: { screenshot?: boolean },
): Answer {
  const picture = timeline.picture();
  if (stepper.framesRun > 0) timeline.caveats.add(lagCaveats(timeline.emulator), timeline.frame);
  return {
    ...stepper.summary,
    screenHash: screenHash(picture),
    images: args.screenshot ? [pngOf(picture)] : [],
  };
}
