/** The ops of the `library` tool. */

import { exactlyOne } from "../../base/calls/fields.ts";
import { type PageRequest, pageAs, pageOf } from "../../base/calls/paging.ts";
import { CallError } from "../../base/errors.ts";
import { prepareRom } from "../../engine/media/prepare-rom.ts";
import { binOf, erase, removedGames } from "../../engine/storage/bin.ts";
import { findInLibrary, gamesNamed, latestRevision } from "../../engine/storage/games.ts";
import { type Game, games } from "../../engine/storage/records.ts";
import type { WorkspaceContext } from "../context.ts";
import { addRom, type RomInput, readRomFile } from "./add-rom.ts";
import { findGame, findRun } from "./find.ts";
import { describeBinned, historyOf } from "./history.ts";
import { recoverItem } from "./recover.ts";
import { removeGame, removeRun } from "./remove.ts";
import { joinGames, renameGame, splitGame } from "./split-and-join.ts";

function describeGame(game: Game) {
  const { id, title, platform, revisions } = game;
  const { sha1, name, size } = latestRevision(game);
  return { id, title, platform, sha1, name, size, revisions: revisions.length };
}

/** Cuts several lists at the same place, so that one `next` pages through them all. */
function pageOfEach(lists: Record<string, object[]>, request: PageRequest) {
  const entries = Object.entries(lists);
  const length = Math.max(...entries.map(([, list]) => list.length));
  const { items, position } = pageOf(
    Array.from({ length }, (_, at) => entries.map(([, list]) => list[at])),
    request,
  );
  const pages = entries.map(([name, list]) => [name, list.slice(request.skip, request.skip + items.length)]);
  return { ...position, count: undefined, ...Object.fromEntries(pages) };
}

/** With no `rom`, or one that is itself in the bin, there is only the bin to list. */
export async function history(context: WorkspaceContext, args: PageRequest & { rom?: string }) {
  const { rom } = args;
  if (rom !== undefined && gamesNamed(await games.values(), rom).length > 0) {
    const { game } = await findGame(context, rom);
    return { game: game.id, title: game.title, ...pageOfEach(await historyOf(game, context.session), args) };
  }
  const binned = (await removedGames()).map(({ content }) => content.game);
  const named = rom === undefined ? undefined : gamesNamed(binned, rom).map(({ game }) => game.id);
  if (rom !== undefined && named?.length === 0) await findInLibrary(rom);
  const removed = (await binOf()).filter(({ game }) => named?.includes(game) ?? true);
  return pageOfEach(
    { runs: [], saves: [], removed: removed.map((item) => describeBinned(item, context.session)) },
    args,
  );
}

export async function list(_: WorkspaceContext, args: PageRequest & { query: string }) {
  const wanted = (game: Game) =>
    `${game.title} ${game.platform}`.toLowerCase().includes(args.query.toLowerCase());
  const found = (await games.values()).filter(wanted).sort((a, b) => a.title.localeCompare(b.title));
  return pageAs("games", found.map(describeGame), args);
}

export async function add({ batch, files }: WorkspaceContext, args: RomInput) {
  exactlyOne(args, ["path", "base64"]);
  const prepared = await prepareRom(await readRomFile(files, args), args);
  const { game, notes } = await addRom(batch, prepared);
  return { ...describeGame(game), notes: [...prepared.rom.notes, ...notes] };
}

export async function recover(context: WorkspaceContext, args: { id: string }) {
  const recovered = await context.change((inner) => recoverItem(inner, args.id), undefined);
  const machine = context.machines.list().find(({ run }) => run === recovered.run)?.machine;
  if (recovered.recovered !== "romEdits" || machine === undefined) return recovered;
  // The running game should have the edits too.
  return {
    ...(await context.call("romPatch", { op: "try", machine })),
    changed: undefined,
    ...recovered,
  };
}

export async function rename(context: WorkspaceContext, args: { rom: string; title: string }) {
  const { game } = await findInLibrary(args.rom);
  return { ...describeGame(await renameGame(context, game, args.title)), was: game.title };
}

export async function split(context: WorkspaceContext, args: { rom: string; title?: string }) {
  const found = await findGame(context, args.rom);
  return { ...describeGame(await splitGame(context, found, args.title)), from: found.game.id };
}

export async function join(context: WorkspaceContext, args: { rom: string; into: string }) {
  const [from, into] = await Promise.all([findInLibrary(args.rom), findInLibrary(args.into)]);
  const { game, notes } = await joinGames(context, from.game, into.game);
  return { ...describeGame(game), notes };
}

export async function remove(
  context: WorkspaceContext,
  args: { rom?: string; run?: string; permanently: boolean },
) {
  const named = args.rom === undefined ? undefined : (await findInLibrary(args.rom)).game;
  if (args.run !== undefined) {
    const { game, run } = await findRun(args.run, named);
    return { removed: run.id, title: game.title, undo: removeRun(context, run, args.permanently) };
  }
  if (!named) throw new CallError('Give "rom" to remove a game, or "run" to remove one run.');
  const undo = await removeGame(context, named, args.permanently);
  return { removed: named.id, title: named.title, undo };
}

export async function emptyBin({ batch }: WorkspaceContext) {
  const items = await binOf();
  await erase(batch, items);
  return { erased: items.length };
}
