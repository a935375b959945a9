/** Arms the breakpoints that print. What they print depends only on the frames, so nothing of it is stored. */

import type { Watcher } from "../../../cores/instrumentation/tracer.ts";
import type { Debugger, Moment } from "../debugger.ts";
import { isBound } from "./bind.ts";
import { loggingBreakpoints } from "./logs-key.ts";
import { bindAll, watchBreakpoints } from "./watch.ts";

/** Returns undefined if no logging breakpoint is bound in this build. */
export async function watchLogs(
  debug: Debugger,
  print: (message: { moment: Moment; text: string; breakpoint: number }) => void,
): Promise<Watcher | undefined> {
  const bound = bindAll(debug, await loggingBreakpoints(debug.timeline)).filter(isBound);
  if (bound.length === 0) return undefined;
  return watchBreakpoints(
    debug,
    bound,
    () => true,
    ({ moment, message, conditionError, breakpoint }) => {
      const text = [message, conditionError && `<${conditionError}>`].filter(Boolean).join(" ");
      print({ moment, text, breakpoint });
    },
  );
}
