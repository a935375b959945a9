import * as z from "zod";
import {
  type Answer,
  type Handler,
  type Op,
  opArguments,
  type Shape,
  type Tool,
} from "../base/calls/declare.ts";
import type { MachineContext } from "../engine/calls/context.ts";
import { timeBudget } from "../engine/calls/running.ts";
import type { DebugContext } from "../features/debugger/debugging.ts";
import type { WorkspaceContext } from "../workspace/context.ts";

export type ConsoleOp = { role: "agent" | "owner" } & (
  | /** One that `blocks` its Worker can be interrupted only by ending that. One that `pins` is given `seen`. */
  (Op<MachineContext> & { on: "machine"; blocks?: true; pins?: true })
  | (Op<WorkspaceContext> & { on: "workspace"; changes: boolean })
);

export type ConsoleTool = Tool<ConsoleOp>;

export const machineName = z
  .string()
  .regex(/^[\w.-]{1,40}$/, "A machine's name is up to 40 letters, digits, dots, dashes or underscores");

const everyOp = { machine: machineName.optional() };

/** Runs in the machine's Worker, after the calls before it. */
export function machineOp<S extends Shape>(
  shape: S,
  run: Handler<MachineContext, S>,
  traits: { blocks?: true; pins?: true } = {},
): ConsoleOp {
  return { ...traits, on: "machine", role: "agent", args: opArguments({ ...shape, ...everyOp }), run };
}

/** Runs in the tab. One that `changes` the library or the set of machines waits for others that do. */
export function workspaceOp<S extends Shape>(
  { changes, role = "agent" }: { changes: boolean; role?: ConsoleOp["role"] },
  shape: S,
  run: Handler<WorkspaceContext, S>,
): ConsoleOp {
  return { on: "workspace", role, changes, args: opArguments({ ...shape, ...everyOp }), run };
}

/** One that `moves` the machine pauses it first. */
export function debugOp<S extends Shape>(
  { moves }: { moves: boolean },
  shape: S,
  run: (context: DebugContext, args: z.output<z.ZodObject<S>>) => Answer | Promise<Answer>,
): ConsoleOp {
  return machineOp({ ...shape, timeBudget }, async (context, args) => {
    const { machine, timeline, batch, control } = context;
    if (moves) machine.pause(batch);
    const parts = await import("../features/debugger/index.ts");
    const debug = await parts.Debugger.open(timeline, control, (args as { timeBudget?: number }).timeBudget);
    return { ...(await run({ ...context, ...parts, debug }, args as never)), stopped: debug.stopped };
  });
}
