/** Watches a range of frames: new ones, or the past replayed. */

import type { PageRequest } from "../../../base/calls/paging.ts";
import { CallError } from "../../../base/errors.ts";
import type { Watcher } from "../../../cores/instrumentation/tracer.ts";
import type { Moment } from "../debugger.ts";
import type { DebugContext } from "../debugging.ts";
import { ExecutionLog } from "../execution-log.ts";

const LOOK_BACK_FRAMES = 600;

export interface ObserveRequest extends PageRequest {
  frames?: number;
  from?: number;
  to?: number;
}

interface Observer {
  watcher: Watcher;
  /** Looks at what came before the span, with a watcher of its own. */
  leadIn?(): Promise<void>;
  /** A frame before the span from which `watcher` is to hear everything. */
  firstFrame?: number;
}

export async function observe<Made extends Observer>(
  { debug, machine, batch }: DebugContext,
  args: ObserveRequest,
  make: (span: [Moment, Moment?]) => Made,
): Promise<{ observer: Made; span: { from: number; to: number } }> {
  const { here } = debug;
  const { journal } = debug.timeline;
  const last = journal.endOf(journal.position.branch).frame;
  if (args.frames !== undefined && (args.from ?? args.to) !== undefined)
    throw new CallError('Give "frames" to run new ones, or "from" to look back, but not both.');
  if ((args.to ?? 0) > last) throw new CallError(`"to" is ${args.to}, but the run ends at frame ${last}.`);
  if (args.to === undefined && (args.from ?? 0) > here.frame)
    throw new CallError(`"from" is ${args.from}, but the machine is only at frame ${here.frame}.`);
  if (args.frames !== undefined) {
    machine.pause(batch);
    const observer = make([here]);
    const { watcher, firstFrame = here.frame } = observer;
    await observer.leadIn?.();
    if (firstFrame < here.frame) await debug.replayFrames(watcher, firstFrame, here.frame - 1);
    await debug.runForward(watcher, args.frames);
    return { observer, span: { from: here.frame, to: debug.here.frame } };
  }
  const end = args.to === undefined ? here : { frame: args.to, instruction: 0 };
  const from = args.from ?? Math.max(0, end.frame - LOOK_BACK_FRAMES);
  if (from > end.frame) throw new CallError(`"from" is ${from}, which is after "to".`);
  const observer = make([{ frame: from, instruction: 0 }, end]);
  await observer.leadIn?.();
  await debug.replayFrames(observer.watcher, observer.firstFrame ?? from, end.frame);
  return { observer, span: { from, to: Math.max(from, debug.frame) } };
}

/** Records which code runs in those frames. */
export function logExecution(context: DebugContext, args: ObserveRequest) {
  return observe(context, args, (moments) => new ExecutionLog(context.debug, moments));
}
