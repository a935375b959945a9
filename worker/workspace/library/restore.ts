/** Adds a backup to the library. What is already there stays, and `overwrite` only decides what is current. */

import type { FileInput } from "../../base/calls/files.ts";
import { quote } from "../../base/errors.ts";
import { removedRuns, takeOut } from "../../engine/storage/bin.ts";
import { type Batch, putRow, type Row } from "../../engine/storage/database.ts";
import {
  codeLogs,
  currentSaves,
  type Game,
  games,
  heads,
  loadedSymbols,
  marks,
  plays,
  type Run,
  roms,
  runs,
  runTables,
  saveFiles,
  saves,
  stateFiles,
  states,
  workingCopies,
} from "../../engine/storage/records.ts";
import type { WorkspaceContext } from "../context.ts";
import { readBackup } from "./backup.ts";
import { rowsByOwner } from "./check-records.ts";
import { matchGames } from "./match-games.ts";
import { mergeRecords } from "./merge.ts";
import { migrateRows } from "./migrate.ts";

const MAX_NOTES = 20;

/** Makes a function that gives the revision on which a record was made, if the record belongs to one. */
function revisionsIn(rows: Row[]): (row: Row) => string | undefined {
  const made = [...states.among(rows), ...saves.among(rows)];
  const byKey = new Map(made.map(([key, { sha1 }]) => [JSON.stringify(key), sha1]));
  return ([table, key, value]) => {
    if (table === loadedSymbols.name || table === codeLogs.name) return key[1] as string;
    if (table === currentSaves.name) return byKey.get(JSON.stringify([...key, (value as { id: string }).id]));
    const isMadeOnOne = [states, stateFiles, saves, saveFiles].some(({ name }) => name === table);
    return isMadeOnOne ? byKey.get(JSON.stringify(key)) : undefined;
  };
}

/** Takes the backup's runs out of the bin. Returns every run that is here, by its id. */
async function runsHere(batch: Batch, theirRuns: Run[]): Promise<Map<string, Run>> {
  const [removed, live] = await Promise.all([removedRuns(), runs.values()]);
  for (const { item, content } of removed) {
    if (!theirRuns.some(({ id }) => id === content.run.id)) continue;
    runs.put(batch, [content.run.id], content.run);
    takeOut(batch, item);
  }
  return new Map([...live, ...removed.map(({ content }) => content.run)].map((run) => [run.id, run]));
}

/** Returns the run as the library now has it. If the two sides have diverged, the backup's run is stored as a copy. */
async function restoreRun(
  context: WorkspaceContext,
  theirs: Run,
  rows: Row[],
  known: Map<string, Run>,
): Promise<Run> {
  const { batch, machines } = context;
  const savedAt = heads.among(rows)[0]?.[1].savedAt;
  const hasParted =
    known.has(theirs.id) && savedAt !== undefined && (await heads.get(theirs.id))?.savedAt !== savedAt;
  const id = hasParted ? `${theirs.id}-${savedAt}` : theirs.id;
  const own = rows.filter(([table]) => runTables.some(({ name }) => name === table));
  const ours = known.get(id);
  if (!ours) {
    for (const [table, key, value] of own) putRow(batch, [table, key.with(0, id), value]);
    runs.put(batch, [id], { ...theirs, id });
    return { ...theirs, id };
  }
  // Marks and ROM edits can differ even when the journals are the same.
  const missing: Row[] = [];
  for (const [[, name], mark] of marks.among(own))
    if (!(await marks.get(id, name))) missing.push(marks.row([id, name], mark));
  for (const [, copy] of workingCopies.among(own))
    if (!(await workingCopies.get(id))) missing.push(workingCopies.row([id], copy));
  if (missing.length > 0) await machines.suspend((run) => run.id === id);
  for (const row of missing) putRow(batch, row);
  return ours;
}

export async function restore(
  context: WorkspaceContext,
  { overwrite = false, ...file }: FileInput & { overwrite?: boolean },
) {
  const { batch } = context;
  const backup = await readBackup(await context.files.receiveLarge(file), context.progress);
  const rows = migrateRows(backup.rows);
  const byOwner = rowsByOwner(rows);
  const incoming = games.among(rows).map(([, game]) => game);
  const theirRuns = runs.among(rows).map(([, run]) => run);
  const known = await runsHere(batch, theirRuns);
  const runsOf = (theirs: Game) => theirRuns.filter(({ game }) => game === theirs.id);
  const homes = await matchGames(batch, incoming, (theirs) =>
    runsOf(theirs).flatMap(({ id }) => known.get(id) ?? []),
  );
  const storedRoms = new Set((await roms.keys()).flat());
  for (const [sha1, bytes] of backup.romFiles) if (!storedRoms.has(sha1)) roms.put(batch, [sha1], { bytes });

  const notes: string[] = [];
  /** The runs that the backup would resume, where the library resumes another. They stay in the games' histories. */
  const otherPlaces: { game: string; title: string; run: string }[] = [];
  const rowsByHome = new Map<Game, Row[]>();
  for (const [theirs, homeOf] of homes) {
    const own = byOwner.get(theirs.id) ?? [];
    const revisionOf = revisionsIn(own);
    for (const row of own) {
      const home = homeOf(revisionOf(row));
      if (!rowsByHome.has(home)) rowsByHome.set(home, []);
      rowsByHome.get(home)?.push(row);
    }
    for (const run of runsOf(theirs)) {
      const { id: home, title } = homeOf(run.sha1);
      const rehomed = { ...run, game: home, title };
      const { id, game } = await restoreRun(context, rehomed, byOwner.get(run.id) ?? [], known);
      for (const [[, by], play] of plays.among(own).filter(([, play]) => play.run === run.id)) {
        const ours = await plays.get(game, by);
        if (!ours || overwrite) plays.put(batch, [game, by], { ...play, run: id });
        if (!ours || overwrite || by !== "person") continue;
        if (id !== ours.run) otherPlaces.push({ game, title, run: id });
        if (play.at > ours.at)
          notes.push(
            `${quote(title)} resumes where it stopped here. The backup's later run is in its history.`,
          );
      }
    }
  }
  /** The saves that are not current, where the backup and the library had different ones. They stay in the histories. */
  const otherSaves: { game: string; title: string; id: string }[] = [];
  for (const [{ id: game, title }, rows] of rowsByHome) {
    const merged = await mergeRecords({ ...context, game, rows, label: "restored", overwrite });
    if (merged.otherSave) otherSaves.push({ game, title, id: merged.otherSave });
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
