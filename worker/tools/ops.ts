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

/** Declares an op that runs in the machine's Worker, after the calls before it. */
export function machineOp<S extends Shape>(
  shape: S,
  run: Handler<MachineContext, S>,
  traits: { blocks?: true; pins?: true } = {},
): ConsoleOp {
  return { ...traits, on: "machine", role: "agent", args: opArguments({ ...shape, ...everyOp }), run };
}

/** Declares an op that runs in the tab. Ops that `change` the library or the set of machines run one at a time. */
export function workspaceOp<S extends Shape>(
  { changes, role = "agent" }: { changes: boolean; role?: ConsoleOp["role"] },
  shape: S,
  run: Handler<WorkspaceContext, S>,
): ConsoleOp {
  return { on: "workspace", role, changes, args: opArguments({ ...shape, ...everyOp }), run };
}

/**
 * A handler that fetches its module when it is first called. The tab and every Worker load all the declarations, so
 * they name heavy code this way instead of importing it.
 */
export function lazy<Name extends string, Context, Args>(
  load: () => Promise<NoInfer<Record<Name, (context: Context, args: Args) => Answer | Promise<Answer>>>>,
  name: Name,
): (context: Context, args: Args) => Promise<Answer> {
  return async (context, args) => (await load())[name](context, args);
}

/** One that `moves` the machine pauses it first. */
export function debugOp<S extends Shape>(
  { moves }: { moves: boolean },
  shape: S,
  run: Handler<DebugContext, S>,
): ConsoleOp {
  const inner: Pick<Op<DebugContext>, "run"> = { run };
  return machineOp({ ...shape, timeBudget }, async (context, args) => {
    const { machine, timeline, batch, control } = context;
    if (moves) machine.pause(batch);
    const parts = await import("../features/debugger/index.ts");
    const debug = await parts.Debugger.open(timeline, control, (args as { timeBudget?: number }).timeBudget);
    return { ...(await inner.run({ ...context, ...parts, debug }, args)), stopped: debug.stopped };
  });
}
