import { CallError } from "../../base/errors.ts";
import { sha1Hex } from "../../base/hash.ts";
import { resolveButtons } from "../../platforms/contract/controls.ts";
import { platformById } from "../../platforms/index.ts";
import { type Head, isAtOrBefore, isWithin, Journal, type JournalEvent, type Position } from "./journal.ts";

export function holdsPosition(journal: Journal, position: Position, head = journal.head): boolean {
  const { branch, frame, index } = position;
  return (
    isWithin(head, position) &&
    (index === 0 || (journal.eventAt(branch, index - 1)?.frame ?? 0) <= frame) &&
    (journal.eventAt(branch, index)?.frame ?? frame) >= frame
  );
}

interface Unchecked {
  platform: string;
  head: Head;
  events: JournalEvent[][];
  blobs: Record<string, Uint8Array>;
  marks: { position: Position }[];
  samples?: { position: Position }[] | undefined;
}

/** A journal from outside is replayed only if it keeps the journal's invariants. */
export function checkJournal<Run extends Unchecked>(recording: Run): Run {
  const { head, events, blobs, marks, samples = [] } = recording;
  const need = (holds: unknown, what: string) => {
    if (!holds) throw new CallError(`This run is damaged: ${what}.`);
  };
  const platform = platformById(recording.platform);
  for (const [branch, { parent, start, end }] of head.branches.entries()) {
    const from = parent !== null && parent < branch ? head.branches[parent] : undefined;
    const isRooted =
      branch === 0
        ? parent === null && start.frame + start.index === 0
        : from && isAtOrBefore(from.start, start);
    need(
      isRooted && (events[branch]?.at(-1) ?? start).frame <= end.frame,
      `branch ${branch} does not fit the others`,
    );
  }
  const journal = new Journal(head, events);
  const starts = head.branches.flatMap(({ parent, start }) =>
    parent === null ? [] : [{ branch: parent, ...start }],
  );
  need(
    [...starts, head.position, ...[...marks, ...samples].map(({ position }) => position)].every((position) =>
      holdsPosition(journal, position, head),
    ),
    "it names a moment that it does not hold",
  );
  for (const [sha1, bytes] of Object.entries(blobs))
    need(sha1Hex(bytes) === sha1, "a state or save in it has been changed");
  for (const event of events.flat()) {
    if (event.kind === "input") event.buttons = resolveButtons(platform, event.port, event.buttons);
    if (event.kind === "input" && event.set) event.set = resolveButtons(platform, event.port, event.set);
    if ("blob" in event) need(Object.hasOwn(blobs, event.blob), "a state or save that it loads is missing");
  }
  return recording;
}
