import * as z from "zod";
import { address, hexBytes, integer, overwrite, path, record } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import { frameCount } from "../engine/calls/running.ts";
import { TRACE_LINES, whereNow } from "../features/debugger/debugging.ts";
import { depth, maxFrames } from "./fields.ts";
import { type ConsoleTool, debugOp, lazy } from "./ops.ts";

const commands = () => import("../features/debugger/commands/cpu.ts");

const source = () => import("../features/debugger/commands/source.ts");
const tree = () => import("../features/debugger/commands/variables.ts");

const MAX_STEPS = 1_000_000;
const [MOVES, LOOKS] = [{ moves: true }, { moves: false }];
const count = integer(1, MAX_STEPS)
  .optional()
  .describe(`Instructions. Default 1, and ${TRACE_LINES.usual} for trace`);
const back = z.boolean().default(false);

export const cpu: ConsoleTool = {
  name: "cpu",
  description: `The main CPU, instruction by instruction, forwards and backwards. The machine can stand inside a frame: memory calls then see and change that moment, and "frame" counts the frames that have ended. In the past, stepping follows what was recorded.
- read: "registers" (pc is the next instruction) and that instruction, "cycle" in the frame, "scanline" and "dot". setReg changes one, in the journal.
- step, stepBack: "count" instructions. stepOver runs a call to its end; stepOut runs until this routine returns.
- stepLine: by source lines, "how" over (default), into or out; "back" too.
- locals: each stack frame's line, arguments and locals. variables: one level of their tree.
- callStack: the open calls and interrupts. With no debug info, those made in the last "frames" (default 8).
- trace: run "count" instructions, listing each one's cycles and the registers before it. With "back", list the last ones and stay. "path" writes it as text, which takes more than ${TRACE_LINES.listed} lines.
- call: run the routine at "address" on a scratch copy, with "registers" and "write" as inputs; gives its cycles, registers and the memory in "read". On the ARM an odd address is Thumb.`,
  example: { op: "trace", count: 10, back: true },
  defaultOp: "read",
  ops: {
    read: debugOp(LOOKS, {}, ({ debug }) => whereNow(debug)),
    setReg: debugOp(
      MOVES,
      { reg: z.string().describe("A register's name"), value: address },
      lazy(commands, "setRegister"),
    ),
    step: debugOp(MOVES, { count }, lazy(commands, "step")),
    stepBack: debugOp(MOVES, { count }, lazy(commands, "stepBack")),
    stepOver: debugOp(MOVES, { maxFrames: maxFrames(600) }, lazy(commands, "stepOver")),
    stepOut: debugOp(MOVES, { maxFrames: maxFrames(600) }, lazy(commands, "stepOut")),
    stepLine: debugOp(
      MOVES,
      { how: z.enum(["over", "into", "out"]).default("over"), back, maxFrames: maxFrames(600) },
      lazy(source, "stepLine"),
    ),
    locals: debugOp(LOOKS, { depth, ...paging }, lazy(source, "locals")),
    variables: debugOp(
      LOOKS,
      { depth, expression: z.string().optional(), globals: z.boolean().optional(), ...paging },
      lazy(tree, "variables"),
    ),
    callStack: debugOp(LOOKS, { frames: frameCount.optional() }, lazy(commands, "callStack")),
    trace: debugOp(
      LOOKS,
      {
        count,
        back,
        path: path.optional(),
        overwrite,
        maxFrames: maxFrames(600),
      },
      lazy(commands, "trace"),
    ),
    call: debugOp(
      LOOKS,
      {
        address: address,
        registers: z.record(z.string(), address).default({}).describe('Such as {"a": 5}'),
        write: z
          .array(record({ address, hex: hexBytes }))
          .max(64)
          .default([]),
        read: z
          .array(record({ address, length: integer(1, 1024).default(1) }))
          .max(16)
          .default([]),
        maxFrames: maxFrames(60),
      },
      lazy(commands, "call"),
    ),
  },
};
