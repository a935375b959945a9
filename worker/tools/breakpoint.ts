import * as z from "zod";
import { integer } from "../base/calls/fields.ts";
import { limits } from "../base/limits.ts";
import { screenshot, timeBudget } from "../engine/calls/running.ts";
import { waitForHit } from "../workspace/wait-for-hit.ts";
import { maxFrames, watchedRange } from "./fields.ts";
import { type ConsoleTool, debugOp, lazy, machineOp, workspaceOp } from "./ops.ts";
import { withLocalAddress } from "./with-locals.ts";

const commands = () => import("../features/debugger/breakpoints/commands.ts");

export const breakpoint: ConsoleTool = {
  name: "breakpoint",
  description: `Stop at an instruction, or just after one that reads or writes memory or a hardware register. They stop continue, reverse and real-time play, but not frame or runUntil.
- add: "on" write, read or pc, at "address" ("main.c:61", a function, a variable; or "region" and "offset") and "length". "condition" is an expression that can also name registers, and the access's "value" and "address". With "log" it never stops, and prints to watch op messages, for past frames too.
- continue: run, along what was recorded if this is the past, until a hit or "maxFrames". In "hit", pc is the accessing instruction.
- wait: until a running machine stops. status: the same at once.
- reverse: go back to the previous hit.
- list, remove: one "id", or all yours.`,
  example: { op: "add", on: "write", address: "0x17", condition: "value < 3" },
  defaultOp: "list",
  ops: {
    add: debugOp(
      { moves: false },
      {
        on: z.enum(["write", "read", "pc"]).optional().describe("Default for code: pc"),
        ...watchedRange,
        condition: z.string().optional().describe("Stop only if this holds"),
        log: z.string().min(1).max(500).optional().describe('Such as "x={hero.x} at {p:x}"'),
      },
      withLocalAddress(lazy(commands, "add")),
    ),
    remove: machineOp(
      {
        id: integer(1, 2 ** 31)
          .optional()
          .describe("Default: yours"),
      },
      lazy(commands, "remove"),
    ),
    list: machineOp({}, lazy(commands, "list")),
    status: machineOp({}, lazy(commands, "status")),
    continue: debugOp({ moves: true }, { maxFrames: maxFrames(600), screenshot }, lazy(commands, "runToHit")),
    wait: workspaceOp({ changes: false }, { timeBudget }, waitForHit),
    reverse: debugOp(
      { moves: true },
      { maxFrames: maxFrames(limits.framesPerCall), screenshot },
      lazy(commands, "reverseToHit"),
    ),
  },
};
