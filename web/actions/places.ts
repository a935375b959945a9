/** Finds the run in which the person last played a game. This is called their place. */

import { PERSON_SESSION } from "../../worker/base/protocol/wire.ts";
import { heads, plays, type Run, runs } from "../../worker/engine/storage/records.ts";
import { runsOf } from "../../worker/engine/storage/runs.ts";

export async function placeIn(game: string): Promise<Run | undefined> {
  const play = await plays.get(game, "person");
  return play && runs.get(play.run);
}

/** Finds the person's place if it is in this revision, and otherwise their last run of the revision. */
export async function placeInRevision(game: string, sha1: string): Promise<Run | undefined> {
  const place = await placeIn(game);
  if (place?.sha1 === sha1) return place;
  const own = (await runsOf(game)).filter(
    (run) => run.sha1 === sha1 && run.by === PERSON_SESSION && !run.isScratch,
  );
  const played = await Promise.all(
    own.map(async (run) => {
      const head = await heads.get(run.id);
      return head?.position.frame ? [{ run, at: head.savedAt }] : [];
    }),
  );
  return played.flat().sort((a, b) => b.at - a.at)[0]?.run;
}
