/** Gives a run of a new build the history of a run of the old one. */

import { EMPTY_HEAD, Journal, type JournalEvent, type Position } from "../../engine/journal/journal.ts";
import { replaceEvents } from "../../engine/journal/replace-events.ts";
import { Batch, readTogether } from "../../engine/storage/database.ts";
import {
  blobs,
  eventChunks,
  heads,
  marks,
  playtests,
  type Run,
  sightings,
} from "../../engine/storage/records.ts";
import { lineOf } from "../../engine/storage/runs.ts";
import { JournalStore } from "../../engine/timeline/journal-store.ts";
import { carryBreakpoints } from "../../features/debugger/breakpoints/carry.ts";
import type { CarriedEvent } from "../../features/rebuilds/carry-events.ts";
import { notesOnCarrying } from "./carry-notes.ts";

/** Keyframes and searches are left behind, because they hold the old build's addresses. */
const CARRIED = [heads, eventChunks, blobs, marks, playtests, sightings];

const isWrite = ({ kind }: JournalEvent) => kind === "poke" || kind === "inside" || kind === "cheats";

export async function hasWrites(run: string): Promise<boolean> {
  return (await eventChunks.values(run)).some(({ events }) => events.some(isWrite));
}

/**
 * Commits a copy of the history, with the new run at power-on. The returned `position` is where the old run stood.
 * `carryWrites` needs the old build's machine, so it is called only if the run has writes.
 */
export async function carryOver(
  from: Run,
  to: Run,
  carryWrites: (writes: JournalEvent[]) => Promise<CarriedEvent[]>,
): Promise<{ run: Run; position: Position; notes: string[]; hasBreakpoints: boolean }> {
  const rows = await readTogether(CARRIED, from.id);
  const oldHead = heads.among(rows)[0]?.[1] ?? EMPTY_HEAD;
  const oldEvents: JournalEvent[][] = oldHead.branches.map(() => []);
  for (const [[, branch], chunk] of eventChunks.among(rows)) oldEvents[branch]?.push(...chunk.events);
  const journal = new Journal(oldHead, oldEvents);

  const writes = oldHead.branches.flatMap((_, branch) => journal.eventsOf(branch).filter(isWrite));
  const carried = writes.length > 0 ? await carryWrites(writes) : [];
  const byWrite = new Map(writes.map((write, at) => [write, carried[at]]));
  const carriedOf = (event: JournalEvent) =>
    byWrite.get(event) ?? { events: [event], moved: [], leftOut: [], unnamed: [] };
  const { head, events, positionOf } = replaceEvents(journal, (event) => carriedOf(event).events);

  const batch = new Batch();
  JournalStore.store(batch, to.id, { head, events, blobs: {} });
  for (const [[, sha1, size], blob] of blobs.among(rows)) blobs.put(batch, [to.id, sha1, size], blob);
  for (const [[, name], mark] of marks.among(rows))
    marks.put(batch, [to.id, name], { ...mark, position: positionOf(mark.position) });
  for (const [[, session], seen] of sightings.among(rows))
    sightings.put(batch, [to.id, session], { ...seen, position: positionOf(seen.position) });
  for (const [, { start, end, ...playtest }] of playtests.among(rows))
    playtests.put(batch, [to.id], { ...playtest, start: positionOf(start), end: end && positionOf(end) });
  const hasBreakpoints = await carryBreakpoints(batch, from, to);
  await batch.commit();

  const present = journal.eventsUpTo(journal.endOf(journal.position.branch)).map(carriedOf);
  const { battery, clock, realTime, coreOptions, by, isScratch, isReplay } = from;
  const inherited = { battery, clock, realTime, coreOptions, by, isScratch, isReplay };
  const recordedOn = isReplay ? (from.recordedOn ?? from.sha1) : undefined;
  const run = { ...to, ...inherited, recordedOn, continues: lineOf(from) };
  return { run, position: head.position, notes: notesOnCarrying(present, carried), hasBreakpoints };
}
