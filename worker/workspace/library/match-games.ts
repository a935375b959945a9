/** Matches each game of a backup to one in the library, where games may since have been split, joined or removed. */

import { removedGames, takeOut } from "../../engine/storage/bin.ts";
import type { Batch } from "../../engine/storage/database.ts";
import { hasRevision, latestRevision } from "../../engine/storage/games.ts";
import { type Game, games, type Run } from "../../engine/storage/records.ts";
import { freeGameId } from "./add-rom.ts";

/** Gives the library's game for the records made on one revision. With no SHA-1, it gives the game for all the others. */
export type HomeOf = (sha1?: string) => Game;

/** Also stores the matched games. `sharedRuns` gives the runs of a backup's game that the library has too. */
export async function matchGames(
  batch: Batch,
  incoming: Game[],
  sharedRuns: (theirs: Game) => Run[],
): Promise<Map<Game, HomeOf>> {
  const [live, removed] = await Promise.all([games.values(), removedGames()]);
  const here = [...live, ...removed.map(({ content }) => content.game)];
  const taken = [...here, ...incoming].map(({ id }) => id);
  const unclaimed = new Set(live.filter(({ id }) => !incoming.some((theirs) => theirs.id === id)));
  const homes = new Map<Game, HomeOf>();
  for (const theirs of incoming) {
    const isKin = (game: Game) =>
      game.platform === theirs.platform && theirs.revisions.some(({ sha1 }) => hasRevision(game, sha1));
    // If the game has been joined to another since, its runs now belong to that one.
    const heirs = here.filter(({ id }) => sharedRuns(theirs).some(({ game }) => game === id));
    let main =
      here.find((game) => game.id === theirs.id && isKin(game)) ?? heirs[0] ?? [...unclaimed].find(isKin);
    if (!main) {
      const isFree = !here.some(({ id }) => id === theirs.id);
      main = { ...theirs, id: isFree ? theirs.id : await freeGameId(latestRevision(theirs).sha1, taken) };
      taken.push(main.id);
    }
    unclaimed.delete(main);
    const candidates = [main, ...heirs, ...live.filter(isKin)];
    const holderOf = (sha1?: string) => candidates.find((game) => hasRevision(game, sha1));
    main.revisions = [...theirs.revisions.filter(({ sha1 }) => !holderOf(sha1)), ...main.revisions];
    const homeOf: HomeOf = (sha1) => holderOf(sha1) ?? main;
    for (const game of new Set([main, ...theirs.revisions.map(({ sha1 }) => homeOf(sha1))])) {
      games.put(batch, [game.id], game);
      for (const { item } of removed) if (item.game === game.id) takeOut(batch, item);
    }
    homes.set(theirs, homeOf);
  }
  return homes;
}
