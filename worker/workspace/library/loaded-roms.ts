import { isAbsolute } from "pathe";
import type { LoadedRoms } from "../../base/protocol/wire.ts";
import { games } from "../../engine/storage/records.ts";

/** A game's path is `archive#entry` for a ROM in an archive, and either name may itself hold a "#". */
function filesOf(path: string): string[] {
  return [path, ...[...path.matchAll(/#/g)].map(({ index }) => path.slice(0, index))];
}

/** The files that the library's games came from, which the relay's gate must not replace. */
export async function loadedRoms(): Promise<LoadedRoms> {
  const all = await games.values();
  return {
    paths: all.flatMap(({ paths }) => paths.flatMap(filesOf)),
    // The page knows no paths, so a game that was opened there is recognised by its content.
    sha1s: all.flatMap(({ paths, revisions }) =>
      paths.some(isAbsolute) ? [] : revisions.map(({ sha1 }) => sha1),
    ),
  };
}
