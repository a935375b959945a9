/** Adds ROMs to the library. A game is recognised by its content: a name or a path alone never joins two games. */

import { dirname } from "pathe";
import type { FileInput, Files } from "../../base/calls/files.ts";
import { CallError, quote } from "../../base/errors.ts";
import { sha1Hex } from "../../base/hash.ts";
import type { NamedFile } from "../../base/named-file.ts";
import type { PreparedRom } from "../../engine/media/prepare-rom.ts";
import { removedGames } from "../../engine/storage/bin.ts";
import type { Batch } from "../../engine/storage/database.ts";
import { type Found, hasRevision, latestRevision } from "../../engine/storage/games.ts";
import { binItems, type Game, games, type Revision, roms } from "../../engine/storage/records.ts";
import { platformById } from "../../platforms/index.ts";
import { rebuildSimilarity } from "./similarity.ts";

const GAME_ID_LENGTH = 12;
/** Folders whose names say nothing of which game is in them. */
const PLAIN_FOLDER = /^(\.?|build|out|bin|obj|dist|release|debug|roms?)$/i;

export interface RomToAdd extends PreparedRom {
  /** The project that romtab has just built it from. */
  project?: string;
  /** Which of that project's ROMs was asked for, if the build named one. */
  target?: string;
  /** The id of a game that it may belong to, whatever its path: the one that it was taken from, or is to replace. */
  near?: string;
}

interface AddedRom extends Found {
  /** Whether it became a game of its own. */
  isNew: boolean;
  notes: string[];
}

/** A ROM's file as a call gives it. */
export interface RomInput extends FileInput {
  name?: string;
  platform?: string;
  entry?: string;
}

export async function readRomFile(files: Files, args: RomInput): Promise<NamedFile & { path?: string }> {
  if (args.base64) return { name: args.name ?? "Untitled", bytes: args.base64 };
  if (args.name !== undefined)
    throw new CallError('"name" goes with "base64". To name the machine, give "machine".');
  return files.read(args.path ?? "");
}

async function similarityTo(game: Game, { rom, path, unpatched }: RomToAdd): Promise<number> {
  const lastHere = game.revisions.findLast((revision) => revision.path === path && !revision.base);
  const newer = unpatched?.rom ?? rom;
  for (const { sha1 } of new Set([lastHere ?? latestRevision(game), latestRevision(game)])) {
    const stored = await roms.get(sha1);
    const similarity = stored ? rebuildSimilarity(rom.platform.clean(stored.bytes), newer) : 0;
    if (similarity > 0) return similarity;
  }
  return 0;
}

async function likeliest(candidates: Game[], incoming: RomToAdd): Promise<Game | undefined> {
  let best: { game?: Game; similarity: number } = { similarity: 0 };
  for (const game of candidates) {
    const similarity = await similarityTo(game, incoming);
    if (similarity > best.similarity) best = { game, similarity };
  }
  return best.game;
}

function isAtSamePlace(game: Game, { path, near }: RomToAdd): boolean {
  return game.id === near || (path !== undefined && game.paths.includes(path));
}

/** Finds the game that a ROM is a revision of, or would become one of. */
export async function gameOf(
  incoming: RomToAdd,
  sha1 = sha1Hex(incoming.rom.bytes),
): Promise<Game | undefined> {
  const { rom, path, project, target, unpatched, near } = incoming;
  const kin = (await games.values()).filter(({ platform }) => platform === rom.platform.id);
  const isOfProject = (game: Game) => !!game.builds?.some((build) => build.project === project);
  const built = kin.find(
    (game) =>
      project !== undefined &&
      game.builds?.some(
        (build) => build.output === path || (build.project === project && build.target === target),
      ),
  );
  if (built) return built;
  // Two projects are two games, even while they build the same bytes, as two fresh starters do.
  const open = kin.filter((game) => project === undefined || !game.builds?.length || isOfProject(game));
  const nearby = open
    .filter((game) => isOfProject(game) || isAtSamePlace(game, incoming))
    .sort((a, b) => Number(b.id === near) - Number(a.id === near));
  const holding = (wanted: string | undefined) =>
    [...nearby, ...open].find((game) => hasRevision(game, wanted));
  // A patched ROM that was split off stays a game of its own, unless the game that it was made from holds it too.
  const parent = unpatched && holding(sha1Hex(unpatched.rom.bytes));
  if (parent && (hasRevision(parent, sha1) || parent.builds)) return parent;
  const released = open.find((game) => game.released?.some((rom) => rom.sha1 === sha1));
  return holding(sha1) ?? parent ?? released ?? likeliest(nearby, incoming);
}

export async function addRom(batch: Batch, incoming: RomToAdd): Promise<AddedRom> {
  const { rom, path, project, target, unpatched } = incoming;
  const arrived = newRevision(incoming);
  const { sha1 } = arrived;
  const parent = unpatched && newRevision({ ...unpatched, path });
  const [all, known] = await Promise.all([games.values(), gameOf(incoming, sha1)]);
  const stored = known?.revisions.find((revision) => revision.sha1 === sha1);
  const storedParent = all.flatMap(({ revisions }) => revisions).find((other) => other.sha1 === parent?.sha1);
  const root =
    storedParent?.base ?? parent?.sha1 ?? known?.released?.find((made) => made.sha1 === sha1)?.base;
  const revision = {
    ...(stored ?? arrived),
    path: path ?? stored?.path,
    ...(path !== undefined && incoming.knownAs !== undefined && { knownAs: incoming.knownAs }),
    // A patched ROM keeps its original's name until it is loaded from a file of its own.
    ...(path !== undefined && !unpatched && stored?.base && { name: incoming.name }),
    ...(root !== undefined && root !== sha1 && { base: root }),
  };
  const newParents = parent && !storedParent && parent.sha1 !== sha1 ? [parent] : [];
  if (unpatched)
    for (const added of newParents) roms.put(batch, [added.sha1], { bytes: unpatched.rom.bytes });

  const before = known ?? (await newGame(all, rom.platform.id, titleOf(incoming), arrived));
  const game: Game = {
    ...before,
    paths: path === undefined ? before.paths : [...before.paths.filter((other) => other !== path), path],
    revisions: [...newParents, ...before.revisions.filter((other) => other !== stored), revision],
  };
  if (project !== undefined && path !== undefined)
    game.builds = [
      ...(before.builds ?? []).filter(({ output }) => output !== path),
      { project, target, output: path },
    ];
  games.put(batch, [game.id], game);
  if (!stored) roms.put(batch, [sha1], { bytes: rom.bytes });
  if (known) return { game, revision, isNew: false, notes: stored ? [] : [revisionNote(game)] };
  return {
    game,
    revision,
    isNew: true,
    notes: [...apartNotes(all, game, incoming), ...(await binNotes(game))],
  };
}

function revisionNote({ title }: Game): string {
  return `This is a new revision of ${quote(title)}, and shares its states and battery save.`;
}

async function binNotes(game: Game): Promise<string[]> {
  const { sha1 } = latestRevision(game);
  const removed = (await removedGames()).find(({ content }) => hasRevision(content.game, sha1));
  if (!removed) return [];
  return [
    `This starts afresh: the saves and states of ${quote(removed.item.name)}, which had the same ROM, are with it in the bin. library op "recover" with "id": "${removed.item.id}" brings it back.`,
  ];
}

/** Explains why a ROM became a new game, when the user might have expected it to join one that the library has. */
function apartNotes(all: Game[], game: Game, incoming: RomToAdd): string[] {
  const kin = all.filter(({ platform }) => platform === game.platform);
  const twin = kin.findLast((other) => hasRevision(other, latestRevision(game).sha1));
  const elsewhere = all.find(
    (other) => !kin.includes(other) && hasRevision(other, latestRevision(game).sha1),
  );
  if (elsewhere && !twin)
    return [
      `The library has the same ROM as ${quote(elsewhere.title)} for the ${platformById(elsewhere.platform).name}, which keeps its own saves and states.`,
    ];
  const other = twin ?? all.findLast((other) => isAtSamePlace(other, incoming));
  if (!other) return [];
  const why = twin
    ? `${quote(other.title)} has the same ROM, but is another project's`
    : `This is not a rebuild of ${quote(other.title)}, which was here before`;
  const remedy = kin.includes(other) ? " The library can join the two." : "";
  return [`${why}, so this is a game of its own, ${quote(game.title)}.${remedy}`];
}

function newRevision({ rom, name, knownAs, file, path }: RomToAdd): Revision {
  const { extension, bytes } = rom;
  return {
    sha1: sha1Hex(bytes),
    name,
    extension,
    size: bytes.length,
    addedAt: Date.now(),
    path,
    ...(knownAs !== undefined && { knownAs }),
    ...(file && { file }),
  };
}

export function titleOf({ rom, name }: { rom: { title?: string }; name: string }): string {
  return rom.title || name.replace(/(?<=.)\.[^.]*$/, "");
}

/** An id that no game has, in the library or in its bin. */
export async function freeGameId(sha1: string, taken: string[]): Promise<string> {
  const used = new Set([...taken, ...(await binItems.keys()).map(([game]) => game)]);
  const stem = sha1.slice(0, GAME_ID_LENGTH);
  let id = stem;
  for (let count = 2; used.has(id); count++) id = `${stem}-${count}`;
  return id;
}

/** Makes a game with no revisions yet. If its title is taken, the file's folder or a number is added to it. */
export async function newGame(all: Game[], platform: string, title: string, first: Revision): Promise<Game> {
  const isTaken = (wanted: string) =>
    all.some((game) => game.platform === platform && game.title.toLowerCase() === wanted.toLowerCase());
  const folder = dirname(first.path ?? "")
    .split("/")
    .findLast((name) => !PLAIN_FOLDER.test(name));
  let free = isTaken(title) && folder ? `${title} (${folder})` : title;
  for (let count = 2; isTaken(free); count++) free = `${title} (${count})`;
  const taken = all.map(({ id }) => id);
  return { id: await freeGameId(first.sha1, taken), title: free, platform, paths: [], revisions: [] };
}
