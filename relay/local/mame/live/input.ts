import * as z from "zod";
import { CallError } from "../../../../worker/base/errors.ts";
import type { LiveMame } from "../session/live-mame.ts";
import { frameCount, int32, seconds } from "./fields.ts";
import { FrameRunner } from "./frame-runner.ts";
import { liveTool } from "./live-tool.ts";

/** Holds a field while `during` runs, and lets it go however that ends. */
export async function whileHolding(
  mame: LiveMame,
  field: string,
  value: number,
  during: () => Promise<void>,
): Promise<void> {
  await mame.setInput(field, value);
  await during().finally(() => mame.request("release_input", { field }));
}

export const sendInput = liveTool(
  {
    name: "mame_send_input",
    description:
      'Press an input of the live MAME: hold "field" for "frames" frames, run one more with it up, so that two presses are two edges, and pause. Without "frames", set it to "value" until it is set again: 1 presses and 0 releases, whatever the wiring; a DIP switch takes a setting\'s value. The game sees it from the next frame.',
    example: { field: "Coin 1", frames: 6 },
  },
  {
    field: z.string().describe("The exact name, as get_ioports lists it"),
    frames: frameCount.optional().describe("How long to hold it"),
    value: int32.optional().describe('With "frames", 1 by default'),
    timeout: seconds(120),
  },
  async (context, { field, frames, value, timeout }) => {
    const { mame } = context;
    if (frames === undefined) {
      if (value === undefined)
        throw new CallError('Give "frames" to press the field for that long, or "value" to set it.');
      await mame.setInput(field, value);
      return { field, value };
    }
    await mame.request("check_inputs", { fields: [field] });
    const runner = new FrameRunner(context, frames + 1, timeout);
    await whileHolding(mame, field, value ?? 1, () => runner.frames(frames));
    await runner.frames(1);
    return { field, value: value ?? 1, released: true, ...runner.result() };
  },
);
