/** Lets an op's addresses and expressions name the local variables of the function that the machine stands in. */

import { splitFileAndLine } from "../base/protocol/code-location.ts";
import type { MachineContext } from "../engine/calls/context.ts";
import { addressOn, locateOn, type Named } from "../engine/timeline/scope.ts";
import { hasChosenLine } from "../features/debugger/statements.ts";

interface Request {
  depth?: number | undefined;
  address?: number | string | undefined;
  length?: number | undefined;
  value?: number | string | undefined;
  expressions?: string[];
}

/** Between frames no debugger has chosen the function that the CPU happens to be in, so its locals hide nothing. */
async function namedFor({ timeline, control }: MachineContext, args: Request): Promise<Named> {
  const { depth, address, value, expressions = [] } = args;
  const texts = [address, value, ...expressions].filter((text) => typeof text === "string");
  const isInside = Boolean(timeline.journal.position.instruction) || hasChosenLine(timeline);
  if (depth === undefined && !(isInside && texts.length > 0 && timeline.symbols.source.routines.length > 0))
    return timeline;
  const [{ Debugger }, { namedAt }] = await Promise.all([
    import("../features/debugger/debugger.ts"),
    import("../features/debugger/stack/frame-at.ts"),
  ]);
  return namedAt(await Debugger.open(timeline, control), depth ?? 0, texts);
}

export function withLocals<Context extends MachineContext, Args extends Request, Result>(
  run: (context: Context, args: Args, named: Named) => Result | Promise<Result>,
): (context: Context, args: Args) => Promise<Result> {
  return async (context, args) => run(context, args, await namedFor(context, args));
}

/** For an op that looks at other moments, an address that depends on a local is replaced by where that is now. */
export function withLocalAddress<Context extends MachineContext, Args extends Request, Result>(
  run: (context: Context, args: Args) => Result | Promise<Result>,
): (context: Context, args: Args) => Promise<Result> {
  return withLocals((context: Context, args: Args, named) => {
    const { address, length } = args;
    const located = address !== undefined && named.locals && locateOn(named, address);
    if (!located || splitFileAndLine(address)) return run(context, args);
    return run(context, { ...args, address: addressOn(named, address), length: length ?? located.size });
  });
}
