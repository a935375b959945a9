/** Puts a stored run on a machine, where it was left. */
import { CallError, quote } from "../../base/errors.ts";
import { PERSON_SESSION } from "../../base/protocol/wire.ts";
import { mayRemove } from "../../engine/storage/actor.ts";
import { copyRun } from "../../engine/storage/copy-and-delete.ts";
import { latestRevision } from "../../engine/storage/games.ts";
import { type Game, plays, type Run } from "../../engine/storage/records.ts";
import { lastPlay } from "../../engine/storage/runs.ts";
import { otherRomNotes } from "../../engine/timeline/other-rom.ts";
import type { WorkspaceContext } from "../context.ts";

async function start(context: WorkspaceContext, game: Game, stored: Run, copy: Partial<Run> | undefined) {
  const { batch, machines, session } = context;
  // Two machines cannot write one journal.
  const isTaken = machines.list().some(({ run }) => run === stored.id);
  const run = copy || isTaken ? await copyRun(batch, stored, { ...copy, by: session }) : stored;
  await batch.commitSoFar();
  const started = await machines.start(run);
  const { platform, core, title, sha1 } = run;
  const notes = [...started.notes, ...otherRomNotes(run)];
  if (sha1 !== latestRevision(game).sha1) notes.push("This run is of an earlier revision of the game.");
  if (run.isScratch)
    notes.push(
      `${run.isReplay ? "This is a replay" : 'This run began with "blankSave"'}, so what it saves is kept beside the game's own save.`,
    );
  return { ...started, platform, core, title, sha1, game: game.id, run: run.id, notes };
}

/** Someone else's run is copied, so that it stays as they left it. The person's copy counts as a replay. */
export function openRun(context: WorkspaceContext, game: Game, run: Run) {
  const { session } = context;
  const asReplay = session === PERSON_SESSION ? { isReplay: true, isScratch: true } : {};
  return start(context, game, run, run.by === session ? undefined : asReplay);
}

export async function resumeGame(context: WorkspaceContext, game: Game) {
  const { run } = (await lastPlay(game.id)) ?? {};
  if (!run) throw new CallError(`${quote(game.title)} has not been played yet. Leave out "resume".`, 404);
  const isPersons = run.by === PERSON_SESSION || (await plays.get(game.id, "person"))?.run === run.id;
  // The run is copied if need be, so that an agent never moves the person's resume point, nor the person an agent's.
  const isOwn = isPersons === (context.session === PERSON_SESSION) && mayRemove(context, run.by);
  return start(context, game, run, isOwn ? undefined : {});
}
