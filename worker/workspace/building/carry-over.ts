/** Gives a run of a new build the history of a run of the old one. */

import { EMPTY_HEAD, type Head, type JournalEvent, type Position } from "../../engine/journal/journal.ts";
import { Batch, putRow, readTogether } from "../../engine/storage/database.ts";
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
import { carryBreakpoints } from "../../features/debugger/breakpoints/carry.ts";

/** Keyframes and searches are left behind, because they hold the old build's addresses. */
const CARRIED = [heads, eventChunks, blobs, marks, playtests, sightings];

const RISKY: Partial<Record<JournalEvent["kind"], string>> = {
  state: "loads a state",
  poke: "writes to memory",
  rom: "has live edits of the ROM",
  cheats: "uses cheats",
  inside: "has changes made in the debugger",
};

/** Commits a copy of the history, with the new run at power-on. The returned `position` is where the old run stood. */
export async function carryOver(
  from: Run,
  to: Run,
): Promise<{ run: Run; position: Position; notes: string[]; hasBreakpoints: boolean }> {
  const batch = new Batch();
  const risks = new Set<string | undefined>();
  let { position } = EMPTY_HEAD;
  for (const [table, key, value] of await readTogether(CARRIED, from.id)) {
    const isHead = table === heads.name;
    if (isHead) ({ position } = value as Head);
    if (table === eventChunks.name)
      for (const { kind } of (value as { events: JournalEvent[] }).events) risks.add(RISKY[kind]);
    putRow(batch, [
      table,
      key.with(0, to.id),
      isHead ? { ...value, position: EMPTY_HEAD.position, replayCheck: undefined } : value,
    ]);
  }
  const hasBreakpoints = await carryBreakpoints(batch, from, to);
  await batch.commit();
  risks.delete(undefined);
  const warning = `This run ${[...risks].join(" and ")}, which may not suit a build whose code or variables have moved.`;
  const { battery, clock, realTime, coreOptions, by, isScratch, isReplay } = from;
  const inherited = { battery, clock, realTime, coreOptions, by, isScratch, isReplay };
  const recordedOn = isReplay ? (from.recordedOn ?? from.sha1) : undefined;
  const run = { ...to, ...inherited, recordedOn, continues: lineOf(from) };
  return { run, position, notes: risks.size > 0 ? [warning] : [], hasBreakpoints };
}
