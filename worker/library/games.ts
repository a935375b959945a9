import { CallError, quote, unknownName } from "../calls/errors.ts";
import { sha1Hex } from "../media/hash.ts";
import type { IdentifiedRom } from "../media/identify.ts";
import type { Batch } from "../storage/database.ts";
import { type Game, games, gameTables, type Revision, roms, runs } from "../storage/records.ts";
import { deleteRun } from "./runs.ts";

const GAME_ID_LENGTH = 12;
const MIN_HASH_PREFIX = 6;

export interface Arrival {
  rom: IdentifiedRom;
  name: string;
  /** Absolute, with the entry where it is an archive. */
  path?: string | undefined;
  file?: Revision["file"];
  /** The SHA-1 of a revision of the game that it belongs to. */
  base?: string | undefined;
  /** The ROM that this was patched from. It joins the library too, as patches are made against it. */
  unpatched?: Pick<Arrival, "rom" | "name" | "file"> | undefined;
}

export interface Shelved {
  game: Game;
  revision: Revision;
  notes: string[];
}

export function latestRevision(game: Game): Revision {
  return game.revisions.at(-1) as Revision;
}

export function hasRevision(game: Game, sha1: string | undefined): boolean {
  return game.revisions.some((revision) => revision.sha1 === sha1);
}

/** Adds a ROM to the library: as a revision of the game with its hash, its base or its path, or as a new game. */
export async function shelve(batch: Batch, arrival: Arrival): Promise<Shelved> {
  const { rom, name, path, base, unpatched } = arrival;
  const arrived = newRevision(arrival);
  const { sha1 } = arrived;
  const parent = unpatched && newRevision(unpatched);
  const all = await games.values();
  const kin = all.filter(({ platform }) => platform === rom.platform.id);
  const atPath = (game: Game) => path !== undefined && game.paths.includes(path);
  const known =
    kin.find((game) => hasRevision(game, sha1)) ??
    kin.find((game) => hasRevision(game, base ?? parent?.sha1)) ??
    kin.find(atPath);
  const stored = known?.revisions.find((revision) => revision.sha1 === sha1);
  const shelvedParent = kin
    .flatMap(({ revisions }) => revisions)
    .find((other) => other.sha1 === parent?.sha1);
  const root = shelvedParent?.base ?? parent?.sha1;
  const revision = { ...(stored ?? arrived), ...(root !== undefined && root !== sha1 && { base: root }) };
  const newParents = parent && !shelvedParent && parent.sha1 !== sha1 ? [parent] : [];
  if (unpatched)
    for (const added of newParents) roms.put(batch, [added.sha1], { bytes: unpatched.rom.bytes });

  const before = known ?? newGame(all, rom, sha1, name);
  const game = {
    ...before,
    paths: path === undefined || atPath(before) ? before.paths : [...before.paths, path],
    revisions: [...newParents, ...before.revisions.filter((other) => other !== stored), revision],
  };
  games.put(batch, [game.id], game);
  if (!stored) roms.put(batch, [sha1], { bytes: rom.bytes });
  for (const other of all.filter((candidate) => candidate !== known && atPath(candidate))) {
    games.put(batch, [other.id], { ...other, paths: other.paths.filter((kept) => kept !== path) });
  }
  const notes =
    known && !stored
      ? [`This is a new revision of ${quote(game.title)}, and shares its states and battery save.`]
      : [];
  return { game, revision, notes };
}

function newRevision({ rom, name, file }: Arrival): Revision {
  const { extension, bytes } = rom;
  return {
    sha1: sha1Hex(bytes),
    name,
    extension,
    size: bytes.length,
    addedAt: Date.now(),
    ...(file && { file }),
  };
}

function newGame(all: Game[], rom: IdentifiedRom, sha1: string, name: string): Game {
  const id = sha1.slice(0, GAME_ID_LENGTH);
  return {
    // The same file can be a game on two platforms, such as the Game Boy and the Game Boy Color.
    id: all.some((game) => game.id === id) ? `${id}-${rom.platform.id}` : id,
    title: rom.title || name.replace(/(?<=.)\.[^.]*$/, ""),
    platform: rom.platform.id,
    paths: [],
    revisions: [],
  };
}

/** By a game's id or title, a file's name, or the start of a revision's SHA-1. */
export async function findInLibrary(wanted: string): Promise<{ game: Game; revision: Revision }> {
  const all = await games.values();
  const text = wanted.toLowerCase();
  const byId = all.find(({ id }) => id === text);
  if (byId) return { game: byId, revision: latestRevision(byId) };
  const found = all.flatMap((game) => {
    const revision = game.revisions.findLast(
      ({ sha1, name }) =>
        game.title.toLowerCase() === text ||
        name.toLowerCase() === text ||
        (text.length >= MIN_HASH_PREFIX && sha1.startsWith(text)),
    );
    return revision ? [{ game, revision }] : [];
  });
  const [only, ...others] = found;
  if (!only)
    throw unknownName(
      "ROM in the library",
      wanted,
      all.map(({ title }) => title),
      404,
    );
  if (others.length === 0) return only;
  const ids = found.slice(0, 20).map(({ game }) => `${game.id} (${game.platform})`);
  throw new CallError(
    `${quote(wanted)} names ${found.length} games. Give one of their ids: ${ids.join(", ")}.`,
  );
}

/** With its revisions, states, battery save and runs. */
export async function removeGame(batch: Batch, game: Game): Promise<void> {
  const others = (await games.values()).filter(({ id }) => id !== game.id);
  for (const { sha1 } of game.revisions)
    if (!others.some((other) => hasRevision(other, sha1))) roms.delete(batch, sha1);
  for (const run of await runs.values()) if (run.game === game.id) deleteRun(batch, run.id);
  for (const table of gameTables) table.delete(batch, game.id);
}
