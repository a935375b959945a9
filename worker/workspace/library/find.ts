/** Finds the game or the run that a call names. */
import { CallError, quote, unknownName } from "../../base/errors.ts";
import { type Found, findInLibrary } from "../../engine/storage/games.ts";
import { type Game, games, type Run, runs } from "../../engine/storage/records.ts";
import { runsOf } from "../../engine/storage/runs.ts";
import type { WorkspaceContext } from "../context.ts";
import { addressedMachine } from "../machines.ts";

/** If two games hold the same ROM, the one on the session's machine is meant. */
export function findGame(context: WorkspaceContext, wanted: string): Promise<Found> {
  const loaded = addressedMachine(context)?.game;
  return findInLibrary(wanted, (found) => found.find(({ game }) => game.id === loaded));
}

export async function findRun(id: string, game: Game | undefined): Promise<{ game: Game; run: Run }> {
  const run = await runs.get(id);
  const own = run && (await games.get(run.game));
  if (run && own && (!game || own.id === game.id)) return { game: own, run };
  if (own) throw new CallError(`That run is of ${quote(own.title)}, whose id is ${own.id}.`, 409);
  const known = game ? (await runsOf(game.id)).map((other) => other.id) : [];
  throw new CallError(`${unknownName("run", id, known).message} library op "history" lists them.`, 404);
}
