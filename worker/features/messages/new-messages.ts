/** Adds what was printed during a call to its result. */

import type { Answer } from "../../base/calls/declare.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import type { PrintedLine } from "../../engine/emulator/line-printer.ts";
import type { Position } from "../../engine/journal/journal.ts";
import { sharedFrames } from "../../engine/timeline/message-log.ts";
import { MessageList, newestThatFit } from "./message-list.ts";
import { MessageSource, printedSoFar } from "./message-source.ts";

const MOST_MESSAGES = 20;
const MOST_CHARACTERS = 2500;

const isAfter = (one: Position, other: Position) =>
  (one.frame - other.frame || (one.instruction ?? 0) - (other.instruction ?? 0)) > 0;

/** Leaves out the lines of a frame that had been printed when the call began inside it. */
function withoutOld(lines: readonly PrintedLine[], old: readonly PrintedLine[], instruction: number) {
  const isOld = (line: PrintedLine, nth: number) => {
    if (line.instruction !== undefined) return line.instruction <= instruction;
    // The plain core counts no instructions, but it prints the same lines again.
    const twin = line.unfinished
      ? old.find(({ unfinished, channel }) => unfinished && channel === line.channel)
      : old[nth];
    return twin?.text === line.text && twin.unfinished === line.unfinished;
  };
  return lines.filter((line, nth) => !isOld(line, nth));
}

export async function withNewMessages(
  context: MachineContext,
  args: Record<string, unknown>,
  call: () => Answer | Promise<Answer>,
): Promise<Answer> {
  const { timeline } = context;
  const { journal } = timeline;
  const [before, old] = [journal.position, printedSoFar(timeline)];
  const answer = await call();
  const after = journal.position;
  if (!isAfter(after, before)) return answer;

  const from = sharedFrames(journal, before, after);
  const list = new MessageList({ skip: 0, limit: MOST_MESSAGES, last: true });
  const add = (frame: number, lines: readonly PrintedLine[]) =>
    list.add(
      frame,
      frame === before.frame && before.instruction ? withoutOld(lines, old, before.instruction) : lines,
    );
  const source = await MessageSource.open(
    context,
    typeof args.timeBudget === "number" ? args.timeBudget : undefined,
  );
  // Frames that the log has lost, as it does when a game floods it, are not worth a second run.
  let first = source.hasBreakpoints ? from : after.frame;
  while (first > from && source.log.linesOf(first - 1)) first--;
  const reached = await source.visit(first, after.frame, add);
  if (!source.stopped) add(reached, await source.soFar());

  const messages = newestThatFit(list.close(), MOST_CHARACTERS).map(({ message }) => message);
  const isCut = messages.length < list.count || (first > from && list.count > 0) || source.stopped;
  return {
    ...answer,
    ...(messages.length > 0 && { messages }),
    ...(isCut && { messagesCut: `This is not all of them. Use watch op "messages" with "from": ${from}.` }),
  };
}
