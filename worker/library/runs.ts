import { nanoid } from "nanoid";
import { BOOT_TIME } from "../libretro/core.ts";
import { CORE_VERSION } from "../libretro/description.ts";
import { platformById } from "../platforms/index.ts";
import { type Batch, putRow, readTogether } from "../storage/database.ts";
import {
  type BatterySave,
  type Game,
  type Play,
  plays,
  type Revision,
  type Run,
  runs,
  runTables,
} from "../storage/records.ts";

const RUN_ID_LENGTH = 12;

export function newRun(
  game: Game,
  revision: Revision,
  battery: BatterySave | undefined,
  coreOptions: Record<string, string> = {},
): Run {
  const platform = platformById(game.platform);
  return {
    id: nanoid(RUN_ID_LENGTH),
    game: game.id,
    title: game.title,
    platform: platform.id,
    sha1: revision.sha1,
    extension: revision.extension,
    core: platform.core.name,
    coreVersion: CORE_VERSION,
    coreOptions: { ...platform.coreOptions, ...coreOptions },
    battery: battery?.bytes ?? new Uint8Array(),
    clock: battery?.clock ?? BOOT_TIME,
    realTime: battery?.realTime,
    startedAt: Date.now(),
  };
}

export async function copyRun(batch: Batch, original: Run): Promise<Run> {
  const copy = { ...original, id: nanoid(RUN_ID_LENGTH), startedAt: Date.now() };
  for (const [table, key, value] of await readTogether(runTables, original.id))
    putRow(batch, [table, key.with(0, copy.id), value]);
  runs.put(batch, [copy.id], copy);
  return copy;
}

/** The person's own play comes before any agent's. */
export async function lastPlay(game: string): Promise<Play | undefined> {
  return (await plays.get(game, "person")) ?? plays.get(game, "agent");
}

export function deleteRun(batch: Batch, run: string): void {
  for (const table of runTables) table.delete(batch, run);
}
