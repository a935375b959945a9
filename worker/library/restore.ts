/** Adds a backup to the library. What is already there stays, unless `overwrite` says otherwise. */
import { quote } from "../calls/errors.ts";
import { equalBytes } from "../media/bytes.ts";
import type { NamedFile } from "../media/identify.ts";
import { type Batch, type Key, putRow, type Table } from "../storage/database.ts";
import {
  batteries,
  definitions,
  games,
  heads,
  loadedSymbols,
  plays,
  roms,
  runs,
  runTables,
  type StateSummary,
  stateFiles,
  states,
} from "../storage/records.ts";
import { type Backup, readBackup } from "./backup.ts";
import { hasRevision } from "./games.ts";

const MAX_NOTES = 20;
/** Leaves room for the suffix within the 100 characters of a state's name. */
const STEM_LENGTH = 80;

interface Merge extends Backup {
  batch: Batch;
  overwrite: boolean;
  /** Says something of a game. */
  note(game: string, text: string): void;
}

function entriesOf<K extends Key, Value extends object>(
  { rows }: Backup,
  table: Table<K, Value>,
): [K, Value][] {
  return rows.filter(([name]) => name === table.name).map(([, key, value]) => [key as K, value as Value]);
}

async function mergeGames(merge: Merge): Promise<void> {
  for (const [key, theirs] of entriesOf(merge, games)) {
    const ours = await games.get(...key);
    const added = theirs.revisions.filter(({ sha1 }) => !ours || !hasRevision(ours, sha1));
    for (const { sha1 } of added)
      roms.put(merge.batch, [sha1], { bytes: merge.romFiles.get(sha1) as Uint8Array });
    games.put(merge.batch, key, { ...theirs, ...ours, revisions: [...added, ...(ours?.revisions ?? [])] });
  }
}

async function mergeBatteries(merge: Merge): Promise<void> {
  for (const [key, theirs] of entriesOf(merge, batteries)) {
    const ours = await batteries.get(...key);
    if (!ours || merge.overwrite) batteries.put(merge.batch, key, theirs);
    else if (!equalBytes(ours.bytes, theirs.bytes))
      merge.note(key[0], `has another battery save here, which was kept; "overwrite" takes the backup's.`);
  }
}

async function mergeNames(merge: Merge): Promise<void> {
  for (const table of [definitions, loadedSymbols] as Table<Key, object>[]) {
    for (const [key, theirs] of entriesOf(merge, table))
      if (merge.overwrite || !(await table.get(...key))) table.put(merge.batch, key, theirs);
  }
}

/** Names are compared whichever machine saved them, since only one state of a name shows. */
async function mergeStates(merge: Merge): Promise<void> {
  const files = new Map(entriesOf(merge, stateFiles).map(([key, file]) => [JSON.stringify(key), file]));
  const present = await states.entries();
  for (const [key, theirs] of entriesOf(merge, states)) {
    const [game, , savedBy] = key;
    const ours = present.filter(([[other]]) => other === game).map(([, state]) => state);
    const isSame = (state: StateSummary) =>
      state.savedAt === theirs.savedAt &&
      state.savedBy === savedBy &&
      state.frame === theirs.frame &&
      state.name.startsWith(theirs.name.slice(0, STEM_LENGTH));
    const file = files.get(JSON.stringify(key));
    if (!file || ours.some(isSame)) continue;
    let { name } = theirs;
    for (let count = 1; ours.some((state) => state.name === name); count++)
      name = `${theirs.name.slice(0, STEM_LENGTH)} (restored${count > 1 ? ` ${count}` : ""})`;
    if (name !== theirs.name)
      merge.note(game, `already has a state ${quote(theirs.name)}, so the backup's is ${quote(name)}.`);
    states.put(merge.batch, [game, name, savedBy], { ...theirs, name });
    stateFiles.put(merge.batch, [game, name, savedBy], file);
    present.push([[game, name, savedBy], { ...theirs, name }]);
  }
}

/** A run that has gone on since, here or there, cannot be joined. With `overwrite` the backup's becomes a copy. */
async function mergeRuns(merge: Merge): Promise<void> {
  const known = new Set((await runs.keys()).flat());
  const ids = new Map<Key[number] | undefined, string>();
  for (const [[id], { savedAt }] of entriesOf(merge, heads)) {
    const hasParted = known.has(id) && (await heads.get(id))?.savedAt !== savedAt;
    if (hasParted && merge.overwrite) ids.set(id, `${id}-${savedAt}`);
  }
  for (const [table, key, value] of merge.rows) {
    const id = ids.get(key[0]) ?? (key[0] as string);
    if (known.has(id) || !runTables.some(({ name }) => name === table)) continue;
    putRow(merge.batch, [table, key.with(0, id), table === runs.name ? { ...value, id } : value]);
  }
  for (const [key, theirs] of entriesOf(merge, plays)) {
    const ours = await plays.get(...key);
    if (!ours || merge.overwrite)
      plays.put(merge.batch, key, { ...theirs, run: ids.get(theirs.run) ?? theirs.run });
    else if (key[1] === "person" && theirs.at > ours.at)
      merge.note(key[0], `resumes where it stopped here; "overwrite" takes the backup's later place.`);
  }
}

export async function restore(
  batch: Batch,
  file: NamedFile,
  overwrite: boolean,
): Promise<{ games: number; notes: string[] }> {
  const backup = await readBackup(file);
  const titles = new Map(entriesOf(backup, games).map(([[id], { title }]) => [id, title]));
  const notes: string[] = [];
  const note: Merge["note"] = (game, text) => notes.push(`${quote(titles.get(game) ?? game)} ${text}`);
  for (const step of [mergeGames, mergeBatteries, mergeNames, mergeRuns, mergeStates])
    await step({ ...backup, batch, overwrite, note });
  if (notes.length > MAX_NOTES)
    notes.splice(MAX_NOTES, notes.length, `And ${notes.length - MAX_NOTES} more.`);
  return { games: titles.size, notes };
}
