import * as z from "zod";
import { limits } from "../../../../worker/base/limits.ts";
import { pngOf } from "../../../../worker/formats/pictures/png.ts";
import type { Slice } from "../session/live-mame.ts";
import { Condition } from "./condition.ts";
import { addressSpace, device, frameCount, SIDE_EFFECTS, seconds } from "./fields.ts";
import { FrameRunner } from "./frame-runner.ts";
import { liveTool } from "./live-tool.ts";

type SampledSlice = Slice & { values: number[] };

export const runUntil = liveTool(
  {
    name: "mame_run_until",
    description: `Run the live MAME until "condition" holds, then pause. It is checked now and after every frame; "met" is false if "maxFrames" pass first. A condition has C operators, numbers (10, 0x1F, $1F), frame, the CPU's registers, memory in its byte order (u8[addr], s8, u16, s16, u32, s32, bcd), prev(expr) and changed(expr), which look at the frame before. ${SIDE_EFFECTS}`,
    example: { condition: "u16[0xF00002] >= 100 && D0 != 0", maxFrames: 600 },
  },
  {
    condition: z.string().describe('Such as "changed(u8[0x4E14]) || frame > 900"'),
    maxFrames: frameCount.default(600).describe("Default 600"),
    device,
    addressSpace,
    screenshot: z.boolean().default(false).describe("Return the picture afterwards"),
    timeBudget: seconds(limits.timeBudgetMs / 1000, "Seconds before the call stops early"),
  },
  async (context, { condition: text, maxFrames, device, addressSpace, screenshot, timeBudget }) => {
    const { mame } = context;
    const condition = await Condition.compile(mame, text, { device, addressSpace });
    const runner = new FrameRunner(context, maxFrames, timeBudget);
    let met = await condition.holds(await mame.request<number[]>("sample_watched"));
    if (!met) {
      await runner.frames<SampledSlice>(maxFrames, "step_and_sample", async ({ values }) => {
        met = await condition.holds(values);
        return met;
      });
    }
    const images = screenshot ? [pngOf(await mame.picture())] : [];
    const { framesRun, stopped } = runner;
    return { met, framesRun, frame: mame.frame, paused: true, stopped, images };
  },
);
