/** Copies and deletes runs and saves. The page's first load needs this, so it must not import the platforms. */
import { type Batch, newId, putRow, readTogether } from "./database.ts";
import { type Run, runs, runTables, saveFiles, saves } from "./records.ts";

export async function copyRun(
  batch: Batch,
  original: Run,
  changes: Pick<Run, "by" | "isScratch" | "isReplay">,
): Promise<Run> {
  const copy = { ...original, ...changes, id: newId(), startedAt: Date.now(), continues: undefined };
  for (const [table, key, value] of await readTogether(runTables, original.id))
    putRow(batch, [table, key.with(0, copy.id), value]);
  runs.put(batch, [copy.id], copy);
  return copy;
}

export function deleteRun(batch: Batch, run: string): void {
  for (const table of runTables) table.delete(batch, run);
}

export function deleteSave(batch: Batch, game: string, id: string): void {
  for (const table of [saves, saveFiles]) table.delete(batch, game, id);
}
