import * as z from "zod";
import { ONLY_OP } from "../base/calls/declare.ts";
import { path } from "../base/calls/fields.ts";
import { limits } from "../base/limits.ts";
import { timeBudget } from "../engine/calls/running.ts";
import { type ConsoleTool, lazy, machineOp } from "./ops.ts";

export const script: ConsoleTool = {
  name: "script",
  description: `Run JavaScript beside the core, to play much in one call. No async, network or DOM. Its last expression or return value is "result".
- read(address, type = "u8"), readBytes(address, length), write(address, value or bytes, type). An address can be a variable's name, which brings its type. evaluate(expression).
- hold(buttons, port = 0): exactly these stay down. press(buttons, frames = 2, port = 0): then one frame with them up.
- step(frames = 1), frame(), reset(hard). until(expression or function, maxFrames = 600) says whether it was met.
- save(name?) returns a name for restore(name). Restoring takes back all that was done since, the frame count too; saves end with the script.
- screenshot() adds the picture to the result (8 at most). screenHash(). log(...values).
What it leaves is journalled. If it throws, runs out of its 64 MB or is interrupted, none of it is applied. At the time budget it stops where it is.`,
  example: {
    code: 'const start = save();\nfor (let wait = 0; wait < 60; wait++) {\n  restore(start); step(wait); press("a"); step(60);\n  if (read(0x17) === 3) return wait;\n}',
  },
  ops: {
    [ONLY_OP]: machineOp(
      {
        code: z.string().max(limits.scriptCharacters).optional().describe("JavaScript"),
        path: path.optional().describe("A file that holds the code"),
        timeBudget,
      },
      lazy(() => import("../features/script/run-script.ts"), "runScript"),
      { blocks: true },
    ),
  },
};
