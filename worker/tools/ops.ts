import * as z from "zod";
import type { Answer, Handler, Op, Shape, Tool } from "../base/calls/declare.ts";
import type { Role } from "../base/protocol/wire.ts";
import type { MachineContext } from "../engine/calls/context.ts";
import { timeBudget } from "../engine/calls/running.ts";
import type { Purpose } from "../engine/emulator/debug-session.ts";
import type { DebugContext } from "../features/debugger/debugging.ts";
import type { WorkspaceContext } from "../workspace/context.ts";

interface MachineTraits {
  /** The op never yields, so it can be cancelled only by ending its Worker. */
  blocks?: true;
  /** The op pins a mark to what its caller had on screen, which it is given as `seen`. */
  pins?: true;
  /** The op goes to another moment without playing up to it, so its result tells of no new messages. */
  jumps?: true;
}

export type ConsoleOp = { role: Role } & (
  | (Op<MachineContext> & MachineTraits & { on: "machine" })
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
  traits: MachineTraits = {},
): ConsoleOp {
  return { ...traits, on: "machine", role: "agent", args: z.strictObject({ ...shape, ...everyOp }), run };
}

/** Declares an op that runs in the tab. Ops that `change` the library or the set of machines run one at a time. */
export function workspaceOp<S extends Shape>(
  { changes, role = "agent" }: { changes: boolean; role?: Role },
  shape: S,
  run: Handler<WorkspaceContext, S>,
): ConsoleOp {
  return { on: "workspace", role, changes, args: z.strictObject({ ...shape, ...everyOp }), run };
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

/** Declares a machine op whose handler is given a `Debugger`. An op that `moves` the machine pauses it first. */
export function debugOp<S extends Shape>(
  { moves, purpose }: { moves: boolean; purpose?: Purpose },
  shape: S,
  run: Handler<DebugContext, S>,
): ConsoleOp {
  const op: Op<DebugContext> = { args: z.strictObject({ ...shape, timeBudget }), run };
  return machineOp(op.args.shape, async (context, args) => {
    if (moves) context.machine.pause(context.batch);
    const { Debugger } = await import("../features/debugger/debugger.ts");
    const debug = await Debugger.open(
      context.timeline,
      context.control,
      timeBudget.parse(args.timeBudget),
      purpose,
    );
    return { ...(await op.run({ ...context, debug }, args)), stopped: debug.stopped };
  });
}
