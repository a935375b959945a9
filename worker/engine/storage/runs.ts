import { BOOT_TIME } from "../../cores/libretro/core.ts";
import { platformById } from "../../platforms/index.ts";
import { newId } from "./database.ts";
import { type BatterySave, type Game, type Play, plays, type Revision, type Run, runs } from "./records.ts";

export function newRun(
  { game, revision }: { game: Game; revision: Revision },
  by: string,
  battery: BatterySave | undefined,
  coreOptions: Record<string, string> = {},
): Run {
  const platform = platformById(game.platform);
  return {
    id: newId(),
    game: game.id,
    title: game.title,
    platform: platform.id,
    sha1: revision.sha1,
    extension: revision.extension,
    core: platform.core.name,
    coreVersion: platform.core.version,
    coreOptions: { ...platform.coreOptions, ...coreOptions },
    battery: battery?.bytes ?? new Uint8Array(),
    clock: battery?.clock ?? BOOT_TIME,
    realTime: battery?.realTime,
    startedAt: Date.now(),
    by,
  };
}

/** Names one line of play, which lasts through the builds that a run is carried over to. A copy starts another. */
export function lineOf(run: Run): string {
  return run.continues ?? run.id;
}

export async function runsOf(game: string): Promise<Run[]> {
  return (await runs.values()).filter((run) => run.game === game);
}

/** Where a game resumes. The person's own play comes before any agent's. */
export async function lastPlay(game: string): Promise<{ play: Play; run: Run } | undefined> {
  for (const by of ["person", "agent"] as const) {
    const play = await plays.get(game, by);
    const run = play && (await runs.get(play.run));
    if (play && run) return { play, run };
  }
  return undefined;
}
