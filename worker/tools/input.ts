import * as z from "zod";
import { integer, record } from "../base/calls/fields.ts";
import { limits } from "../base/limits.ts";
import { buttons, frameCount, port, screenshot, timeBudget } from "../engine/calls/running.ts";
import { playSequence, press, setButtons, typeText } from "../features/control/input.ts";
import { describeControls } from "../platforms/contract/controls.ts";
import { type ConsoleTool, machineOp } from "./ops.ts";

/** Some games read the pad only in every other frame. */
const PRESS_FRAMES = 2;
const MAX_TEXT = 10_000;

const playing = { screenshot, timeBudget };

export const input: ConsoleTool = {
  name: "input",
  description: `Press buttons, by the console's own names in any letter case. Console switches and keyboard keys are buttons of port 0.
- press: hold "buttons" for "frames", then run one more frame with them up, so two presses are two edges.
- set: hold exactly "buttons" on the port until set again; [] lets go. Runs no frame.
- sequence: play "steps" back to back, each on top of what is set. A step with no buttons waits. "sheet" adds so many pictures of the play, with their frames.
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
      press,
    ),
    set: machineOp({ buttons, port, screenshot }, setButtons),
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
        sheet: integer(1, 64).optional(),
        ...playing,
      },
      playSequence,
    ),
    layout: machineOp({}, ({ timeline }) => {
      const { platform } = timeline.emulator;
      return { platform: platform.id, ...describeControls(platform), held: timeline.held };
    }),
    typeText: machineOp({ text: z.string().min(1).max(MAX_TEXT), ...playing }, typeText),
  },
};
