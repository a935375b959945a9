/** The op `messages` of the `watch` tool. */

import { notesIfAny } from "../../base/calls/notes.ts";
import { DEFAULT_LIMIT, type PageRequest, pageFrom } from "../../base/calls/paging.ts";
import { CallError } from "../../base/errors.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { type Listed, MessageList } from "./message-list.ts";
import { MessageSource } from "./message-source.ts";

interface Request extends PageRequest {
  from?: number | undefined;
  to?: number | undefined;
  text?: string | undefined;
  last?: number | undefined;
  goto: boolean;
  timeBudget?: number | undefined;
}

/** Stands just after the instruction that printed a message. */
async function goTo(context: MachineContext, source: MessageSource, { message: { frame }, line }: Listed) {
  const { timeline, machine, batch, control } = context;
  const [{ Debugger }, { whereNow }] = await Promise.all([
    import("../debugger/debugger.ts"),
    import("../debugger/debugging.ts"),
  ]);
  machine.pause(batch);
  const debug = await Debugger.open(timeline, control);
  await debug.goTo({ frame, instruction: 0 });
  const lines = await source.preview(timeline.journal.position);
  await debug.standAt(lines[line]?.instruction ?? 0);
  return whereNow(debug);
}

function checkRequest({ from = 0, to = from, last, skip, limit }: Request): void {
  if (to < from) throw new CallError(`"to" is ${to}, which is before "from".`);
  if (last !== undefined && (skip > 0 || limit !== undefined))
    throw new CallError(
      'Give "last" for the newest messages, or "skip" and "limit" for a page, but not both.',
    );
}

export async function listMessages(context: MachineContext, args: Request) {
  checkRequest(args);
  const { journal } = context.timeline;
  const { from = 0, to, text, last } = args;
  const here = journal.position;
  const end = to === undefined ? here.frame : Math.min(to + 1, journal.endOf(here.branch).frame);
  // One more than a page is kept, to tell where the next begins.
  const limit = last ?? (args.limit ?? DEFAULT_LIMIT) + 1;
  const list = new MessageList({ text, skip: args.skip, limit, last: last !== undefined });
  const source = await MessageSource.open(context, args.timeBudget);
  const reached = await source.visit(Math.min(from, end), end, (frame, lines) => list.add(frame, lines));
  if (reached === here.frame && (to ?? reached) >= reached && !source.stopped) {
    const soFar = await source.soFar();
    if (from <= reached) list.add(reached, soFar);
  }
  const listed = list.close();
  const { items, position } = pageFrom(
    list.count,
    (_, most) => listed.slice(0, most).map(({ message }) => message),
    last === undefined ? args : { skip: list.count - listed.length, limit: last },
  );
  const following = listed[items.length];
  const result = {
    branch: here.branch,
    messages: items,
    ...position,
    ...(last !== undefined && list.count > last && { truncated: true as const }),
    since:
      following && !following.message.unfinished
        ? { from: following.message.frame, skip: following.earlier }
        : { from: reached, skip: list.finishedIn(reached) },
    stopped: source.stopped,
    notes: notesIfAny([source.stopped && `The replay got as far as frame ${reached}. Call again to go on.`]),
  };
  if (!args.goto || source.stopped) return result;
  if (!listed[0]) throw new CallError("No message matches, so there is nowhere to go.", 404);
  return { ...result, ...(await goTo(context, source, listed[0])) };
}
