import * as z from "zod";
import type { Answer } from "../base/calls/declare.ts";
import { integer, record } from "../base/calls/fields.ts";
import { limits } from "../base/limits.ts";
import type { MachineContext } from "../engine/calls/context.ts";
import {
  afterRunning,
  buttons,
  frameCount,
  port,
  screenshot,
  stepperFor,
  timeBudget,
} from "../engine/calls/running.ts";
import { type InputStep, playSteps, stepsToType, totalFrames } from "../engine/timeline/input-steps.ts";
import { pngOf } from "../formats/pictures/png.ts";
import { describeControls, resolveButtons } from "../platforms/contract/controls.ts";
import { type ConsoleTool, machineOp } from "./ops.ts";

/** Some games read the pad only in every other frame. */
const PRESS_FRAMES = 2;
const MAX_TEXT = 10_000;

const playing = { screenshot, timeBudget };

async function play(
  context: MachineContext,
  steps: InputStep[],
  args: { screenshot: boolean; timeBudget?: number },
): Promise<Answer> {
  const stepper = stepperFor(context, totalFrames(steps), args);
  await playSteps(context.timeline, stepper, steps);
  return afterRunning(context, stepper, args);
}

export const input: ConsoleTool = {
  name: "input",
  description: `Press buttons, by the console's own names in any letter case. Console switches and keyboard keys are buttons of port 0.
- press: hold "buttons" for "frames", then run one more frame with them up, so two presses are two edges.
- set: hold exactly "buttons" on the port until set again; [] lets go. Runs no frame.
- sequence: play "steps" back to back, each on top of what is set. A step with no buttons waits.
- typeText: type "text" on a computer's keyboard; "\\n" is Return.
- layout: this console's ports and button names.`,
  example: { op: "press", buttons: ["start"], screenshot: true },
  ops: {
    press: machineOp(
      {
        buttons: buttons.refine((names) => names.length > 0, 'Name a button. To wait, use frame op "step"'),
        frames: frameCount.default(PRESS_FRAMES).describe("How long to hold. Default 2"),
        port,
        ...playing,
      },
      async (context, args) => {
        const { timeline } = context;
        const pressed = resolveButtons(timeline.emulator.platform, args.port, args.buttons);
        const before = timeline.buttons.set[args.port] ?? [];
        const set = before.filter((name) => !pressed.includes(name));
        if (set.length < before.length) timeline.buttons.hold(args.port, set, { set });
        return {
          pressed,
          ...(await play(context, [args, { port: args.port, buttons: [], frames: 1 }], args)),
        };
      },
    ),
    set: machineOp({ buttons, port, screenshot }, ({ timeline }, args) => {
      const set = resolveButtons(timeline.emulator.platform, args.port, args.buttons);
      timeline.buttons.hold(args.port, set, { set });
      return { held: timeline.held, images: args.screenshot ? [pngOf(timeline.picture())] : [] };
    }),
    sequence: machineOp(
      {
        steps: z
          .array(
            record({
              buttons: buttons.default([]),
              frames: frameCount.default(1),
              port: integer(0, 15).optional(),
            }),
          )
          .min(1)
          .max(limits.inputSteps)
          .describe('Such as [{"buttons": ["right"], "frames": 30}, {"frames": 10}]'),
        port,
        ...playing,
      },
      (context, args) =>
        play(
          context,
          args.steps.map((step) => ({ ...step, port: step.port ?? args.port })),
          args,
        ),
    ),
    layout: machineOp({}, ({ timeline }) => {
      const { platform } = timeline.emulator;
      return { platform: platform.id, ...describeControls(platform), held: timeline.held };
    }),
    typeText: machineOp({ text: z.string().min(1).max(MAX_TEXT), ...playing }, (context, args) =>
      play(context, stepsToType(context.timeline.emulator.platform, args.text), args),
    ),
  },
};
