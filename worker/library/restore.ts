/** Adds a backup to the library. What is already there stays, and `overwrite` only decides what is current. */
import { quote } from "../calls/errors.ts";
import type { LargeFile } from "../calls/files.ts";
import { putRow, type Row } from "../storage/database.ts";
import {
  type Game,
  games,
  heads,
  marks,
  plays,
  type Run,
  roms,
  runs,
  runTables,
  workingCopies,
} from "../storage/records.ts";
import type { RoomContext } from "../tools/ops.ts";
import { readBackup } from "./backup.ts";
import { removedGames, removedRuns, takeOut } from "./bin.ts";
import { rowsByOwner } from "./check-records.ts";
import { hasRevision, latestRevision } from "./games.ts";
import { mergeRecords } from "./merge.ts";
import { migrateRows } from "./migrate.ts";
import { freeGameId } from "./shelve.ts";

const MAX_NOTES = 20;

/** Of two different current saves, the one that is now only in its game's history. */
export interface OtherSave {
  game: string;
  title: string;
  id: string;
}

/** Of two different places where the person stopped, the backup's, which is now only in its game's history. */
export interface OtherPlace {
  game: string;
  title: string;
  run: string;
}

/** Pairs each game of the backup with the one here that it is, which may be in the bin, or else with a free id. */
async function matchGames({ batch }: RoomContext, incoming: Game[]): Promise<{ theirs: Game; game: Game }[]> {
  const [live, removed] = await Promise.all([games.values(), removedGames()]);
  const here = [...live, ...removed.map(({ content }) => content.game)];
  const taken = [...here, ...incoming].map(({ id }) => id);
  const unclaimed = new Set(live.filter(({ id }) => !incoming.some((theirs) => theirs.id === id)));
  const pairs = [];
  for (const theirs of incoming) {
    const isKin = (game: Game) =>
      game.platform === theirs.platform && theirs.revisions.some(({ sha1 }) => hasRevision(game, sha1));
    const ours = here.find((game) => game.id === theirs.id && isKin(game)) ?? [...unclaimed].find(isKin);
    if (!ours) {
      const isFree = !here.some(({ id }) => id === theirs.id);
      const id = isFree ? theirs.id : await freeGameId(latestRevision(theirs).sha1, taken);
      taken.push(id);
      pairs.push({ theirs, game: { ...theirs, id } });
      continue;
    }
    unclaimed.delete(ours);
    for (const { item } of removed) if (item.game === ours.id) takeOut(batch, item);
    // A revision that has been split off since stays so.
    const added = theirs.revisions.filter(
      ({ sha1 }) => !here.some((game) => isKin(game) && hasRevision(game, sha1)),
    );
    pairs.push({ theirs, game: { ...theirs, ...ours, revisions: [...added, ...ours.revisions] } });
  }
  return pairs;
}

/** A run that has gone on since, here or there, cannot be joined, so the backup's becomes a copy. Returns its id here. */
async function restoreRun(
  context: RoomContext,
  theirs: Run,
  rows: Row[],
  known: Set<string>,
): Promise<string> {
  const { batch, machines } = context;
  const savedAt = heads.among(rows)[0]?.[1].savedAt;
  const hasParted =
    known.has(theirs.id) && savedAt !== undefined && (await heads.get(theirs.id))?.savedAt !== savedAt;
  const id = hasParted ? `${theirs.id}-${savedAt}` : theirs.id;
  const own = rows.filter(([table]) => runTables.some(({ name }) => name === table));
  if (!known.has(id)) {
    for (const [table, key, value] of own) putRow(batch, [table, key.with(0, id), value]);
    runs.put(batch, [id], { ...theirs, id });
    return id;
  }
  // Marks and edits change without the journal doing so.
  const missing: Row[] = [];
  for (const [[, name], mark] of marks.among(own))
    if (!(await marks.get(id, name))) missing.push(marks.row([id, name], mark));
  for (const [, copy] of workingCopies.among(own))
    if (!(await workingCopies.get(id))) missing.push(workingCopies.row([id], copy));
  if (missing.length > 0) await machines.suspend((run) => run.id === id);
  for (const row of missing) putRow(batch, row);
  return id;
}

export async function restore(
  context: RoomContext,
  file: LargeFile,
  overwrite: boolean,
): Promise<{
  games: number;
  otherSaves?: OtherSave[] | undefined;
  otherPlaces?: OtherPlace[] | undefined;
  notes: string[];
}> {
  const { batch } = context;
  const backup = await readBackup(file, context.progress);
  const rows = migrateRows(backup.rows);
  const byOwner = rowsByOwner(rows);
  const incoming = games.among(rows).map(([, game]) => game);
  const theirRuns = runs.among(rows).map(([, run]) => run);
  const [removed, live] = await Promise.all([removedRuns(), runs.keys()]);
  const known = new Set([...live.flat(), ...removed.map(({ content }) => content.run.id)]);
  for (const { item, content } of removed) {
    if (!theirRuns.some(({ id }) => id === content.run.id)) continue;
    runs.put(batch, [content.run.id], content.run);
    takeOut(batch, item);
  }
  const storedRoms = new Set((await roms.keys()).flat());
  const notes: string[] = [];
  const otherSaves: OtherSave[] = [];
  const otherPlaces: OtherPlace[] = [];
  for (const { theirs, game } of await matchGames(context, incoming)) {
    const { id, title } = game;
    games.put(batch, [id], game);
    for (const { sha1 } of theirs.revisions) {
      const bytes = backup.romFiles.get(sha1);
      if (bytes && !storedRoms.has(sha1)) roms.put(batch, [sha1], { bytes });
    }
    const own = byOwner.get(theirs.id) ?? [];
    const merged = await mergeRecords({ ...context, game: id, rows: own, label: "restored", overwrite });
    if (merged.otherSave) otherSaves.push({ game: id, title, id: merged.otherSave });
    const runIds = new Map<string, string>();
    for (const run of theirRuns.filter((other) => other.game === theirs.id))
      runIds.set(
        run.id,
        await restoreRun(context, { ...run, game: id, title }, byOwner.get(run.id) ?? [], known),
      );
    for (const [[, by], play] of plays.among(own)) {
      const ours = await plays.get(id, by);
      const run = runIds.get(play.run) ?? play.run;
      if (!ours || overwrite) plays.put(batch, [id, by], { ...play, run });
      if (!ours || overwrite || by !== "person") continue;
      if (run !== ours.run) otherPlaces.push({ game: id, title, run });
      if (play.at > ours.at)
        merged.notes.push("resumes where it stopped here. The backup's later run is in its history.");
    }
    notes.push(...merged.notes.map((note) => `${quote(title)} ${note}`));
  }
  if (notes.length > MAX_NOTES)
    notes.splice(MAX_NOTES, notes.length, `And ${notes.length - MAX_NOTES} more.`);
  return {
    games: incoming.length,
    otherSaves: otherSaves.length > 0 ? otherSaves.slice(0, MAX_NOTES) : undefined,
    otherPlaces: otherPlaces.length > 0 ? otherPlaces.slice(0, MAX_NOTES) : undefined,
    notes,
  };
}
