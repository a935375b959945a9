/** Takes games and runs out of the library. */
import { CallError, quote } from "../../base/errors.ts";
import { discard, eraseGames } from "../../engine/storage/bin.ts";
import { deleteRun } from "../../engine/storage/copy-and-delete.ts";
import { type Game, games, type Run, runs } from "../../engine/storage/records.ts";
import type { MachineSummary, WorkspaceContext } from "../context.ts";

function requireUnloaded(
  { machines }: WorkspaceContext,
  what: string,
  uses: (machine: MachineSummary) => boolean,
): void {
  const users = machines.list().filter(uses);
  if (users.length === 0) return;
  const names = users.map(({ machine }) => machine).join(", ");
  throw new CallError(`${what} is loaded on ${names}. Call host op "unload" for each first.`, 409);
}

/** Removes a game with its revisions, states, saves and runs. Returns its id in the bin, unless it went `permanently`. */
export async function removeGame(
  context: WorkspaceContext,
  game: Game,
  permanently: boolean,
): Promise<string | undefined> {
  requireUnloaded(context, quote(game.title), (machine) => machine.game === game.id);
  if (permanently) return void (await eraseGames(context.batch, [game]));
  games.delete(context.batch, game.id);
  return discard(context, game.id, { kind: "game", game }, undefined);
}

export function removeRun(context: WorkspaceContext, run: Run, permanently: boolean): string | undefined {
  requireUnloaded(context, "That run", (machine) => machine.run === run.id);
  if (permanently) return void deleteRun(context.batch, run.id);
  runs.delete(context.batch, run.id);
  return discard(context, run.game, { kind: "run", run }, run.by);
}
