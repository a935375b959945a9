/** Finding games in the library. */
import { CallError, quote, unknownName } from "../../base/errors.ts";
import { type Game, games, type Revision, roms } from "./records.ts";

const MIN_HASH_PREFIX = 6;

export interface Found {
  game: Game;
  revision: Revision;
}

export function latestRevision(game: Game): Revision {
  return game.revisions.at(-1) as Revision;
}

export function hasRevision(game: Game, sha1: string | undefined): boolean {
  return game.revisions.some((revision) => revision.sha1 === sha1);
}

/** Finds games by id or title, by a file's name, by the start of a revision's SHA-1, or by `id:sha1`. */
export function gamesNamed(all: Game[], wanted: string): Found[] {
  const text = wanted.toLowerCase();
  const [id, hash = ""] = text.split(":");
  const byId = all.find((game) => game.id === id);
  const ofId = byId?.revisions.findLast(({ sha1 }) => sha1.startsWith(hash));
  if (byId && ofId) return [{ game: byId, revision: ofId }];
  return all.flatMap((game) => {
    const revision = game.revisions.findLast(
      ({ sha1, name }) =>
        game.title.toLowerCase() === text ||
        name.toLowerCase() === text ||
        (text.length >= MIN_HASH_PREFIX && sha1.startsWith(text)),
    );
    return revision ? [{ game, revision }] : [];
  });
}

/** Two games can hold the same ROM. `choose` may pick among those, where either would do. */
export async function findInLibrary(
  wanted: string,
  choose?: (sameRom: Found[]) => Found | undefined,
): Promise<Found> {
  const all = await games.values();
  const found = gamesNamed(all, wanted);
  const [first, ...others] = found;
  if (!first)
    throw unknownName(
      "ROM in the library",
      wanted,
      all.map(({ title }) => title),
      404,
    );
  if (others.length === 0) return first;
  const chosen = others.every(({ revision }) => revision.sha1 === first.revision.sha1) && choose?.(found);
  if (chosen) return chosen;
  const ids = found.slice(0, 20).map(({ game }) => `${game.id} (${quote(game.title)}, ${game.platform})`);
  throw new CallError(
    `${quote(wanted)} names ${found.length} games. Give one of their ids: ${ids.join(", ")}.`,
  );
}

export async function romOf({ game, revision }: Found): Promise<Uint8Array> {
  const stored = await roms.get(revision.sha1);
  if (stored) return stored.bytes;
  throw new CallError(
    `The library has lost the ROM of ${quote(game.title)}. Load it again from its file.`,
    404,
  );
}
