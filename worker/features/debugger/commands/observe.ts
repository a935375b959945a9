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
}

export async function observe<Observer extends { watcher: Watcher; leadIn?(): Promise<void> }>(
  { debug, machine, batch }: DebugContext,
  args: ObserveRequest,
  make: (span: [Moment, Moment?]) => Observer,
): Promise<{ observer: Observer; span: { from: number; to: number } }> {
  const { here } = debug;
  if (args.frames !== undefined && args.from !== undefined)
    throw new CallError('Give "frames" to run new ones, or "from" to look back, but not both.');
  if ((args.from ?? 0) > here.frame)
    throw new CallError(`"from" is ${args.from}, but the machine is only at frame ${here.frame}.`);
  if (args.frames !== undefined) {
    machine.pause(batch);
    const observer = make([here]);
    await observer.leadIn?.();
    await debug.runForward(observer.watcher, args.frames);
    return { observer, span: { from: here.frame, to: debug.here.frame } };
  }
  const from = args.from ?? Math.max(0, here.frame - LOOK_BACK_FRAMES);
  const observer = make([{ frame: from, instruction: 0 }, here]);
  await observer.leadIn?.();
  await debug.replayFrames(observer.watcher, from, here.frame);
  return { observer, span: { from, to: debug.frame } };
}

/** Records which code runs in those frames. */
export function logExecution(context: DebugContext, args: ObserveRequest) {
  return observe(context, args, (moments) => new ExecutionLog(context.debug, moments));
}
