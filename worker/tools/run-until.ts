import * as z from "zod";
import { ONLY_OP } from "../base/calls/declare.ts";
import { buttons, frameCount, port, screenshot, timeBudget } from "../engine/calls/running.ts";
import { stepUntil } from "../features/control/frames.ts";
import { type ConsoleTool, machineOp } from "./ops.ts";

export const runUntil: ConsoleTool = {
  name: "runUntil",
  description:
    'Run until "condition" holds, holding "buttons" meanwhile. It is checked now and after every frame; "met" is false if "maxFrames" pass first. A condition has C operators, numbers (10, 0x1F, $1F), frame, names, memory in the CPU\'s byte order (u8[addr], s8, u16, s16, u32, s32, bcd) and changed(expr), which is true when expr differs from the frame before.',
  example: { condition: "changed(u8[0x10]) && frame > 100", maxFrames: 600 },
  ops: {
    [ONLY_OP]: machineOp(
      {
        condition: z.string().describe('Such as "u8[0x75] < 3 || changed(u16[$0200])"'),
        maxFrames: frameCount.default(600).describe("Default 600"),
        buttons: buttons.default([]),
        port,
        screenshot,
        timeBudget,
      },
      stepUntil,
    ),
  },
};
