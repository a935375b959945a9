/** Finds where each game of a backup belongs here, where games may have been split, joined or removed since it was made. */

import { removedGames, takeOut } from "../../engine/storage/bin.ts";
import type { Batch } from "../../engine/storage/database.ts";
import { hasRevision, latestRevision } from "../../engine/storage/games.ts";
import { type Game, games, type Run } from "../../engine/storage/records.ts";
import { freeGameId } from "./add-rom.ts";

/** The game here that takes what was made on one revision, or with no SHA-1, all else of the backup's game. */
export type HomeOf = (sha1?: string) => Game;

/** Stores the games that gain anything. `sharedRuns` are the backup's runs that are here too, by their game in the backup. */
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
    // Its runs show where a game has been joined to.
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
