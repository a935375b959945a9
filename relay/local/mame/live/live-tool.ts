import type { Handler, Shape } from "../../../../worker/base/calls/declare.ts";
import { type MameContext, type MameOp, type MameTool, mameOp, mameTool } from "../declare/tool.ts";
import type { LiveMame } from "../session/live-mame.ts";

export type LiveContext = MameContext & { mame: LiveMame };

/** Gives `run` the sole use of the session's live MAME, once the calls before it have ended. */
function withLive<S extends Shape>(run: Handler<LiveContext, S>): Handler<MameContext, S> {
  return (context, args) => {
    const mame = context.live.require(context.session);
    return mame.call(async () => {
      context.signal.throwIfAborted();
      const answer = await run({ ...context, mame }, args);
      const tapError = mame.takeTapError();
      return tapError === undefined ? answer : { ...answer, tapError };
    });
  };
}

export function liveOp<S extends Shape>(shape: S, run: Handler<LiveContext, S>): MameOp {
  return mameOp(shape, withLive(run));
}

export function liveTool<S extends Shape>(
  about: Pick<MameTool, "name" | "description" | "example">,
  shape: S,
  run: Handler<LiveContext, S>,
): MameTool {
  return mameTool(about, shape, withLive(run));
}
