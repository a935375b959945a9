import type * as z from "zod";
import type { Answer, Shape } from "../../../../worker/base/calls/declare.ts";
import { type MameContext, type MameOp, type MameTool, mameOp, mameTool } from "../declare/tool.ts";
import type { LiveMame } from "../session/live-mame.ts";

export type LiveContext = MameContext & { mame: LiveMame };
type LiveHandler<S extends Shape> = (
  context: LiveContext,
  args: z.output<z.ZodObject<S>>,
) => Answer | Promise<Answer>;

/** Gives `run` the session's live MAME to itself, once the calls before it have ended. */
function withLive<S extends Shape>(run: LiveHandler<S>) {
  return (context: MameContext, args: z.output<z.ZodObject<S>>): Promise<Answer> => {
    const mame = context.live.require(context.session);
    return mame.call(async () => {
      context.signal.throwIfAborted();
      const answer = await run({ ...context, mame }, args);
      const tapError = mame.takeTapError();
      return tapError === undefined ? answer : { ...answer, tapError };
    });
  };
}

export function liveOp<S extends Shape>(shape: S, run: LiveHandler<S>): MameOp {
  return mameOp(shape, withLive(run));
}

export function liveTool<S extends Shape>(
  about: Pick<MameTool, "name" | "description" | "example">,
  shape: S,
  run: LiveHandler<S>,
): MameTool {
  return mameTool(about, shape, withLive(run));
}
