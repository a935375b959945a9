import * as z from "zod";
import type { Answer } from "../base/calls/declare.ts";
import { exactlyOne, overwrite, path } from "../base/calls/fields.ts";
import { type PageRequest, pageOf, paging } from "../base/calls/paging.ts";
import { CallError } from "../base/errors.ts";
import { prepareRom } from "../engine/media/prepare-rom.ts";
import { binOf, erase, removedGames } from "../engine/storage/bin.ts";
import { findInLibrary, gamesNamed, latestRevision } from "../engine/storage/games.ts";
import { type Game, games } from "../engine/storage/records.ts";
import type { WorkspaceContext } from "../workspace/context.ts";
import { addRom } from "../workspace/library/add-rom.ts";
import { describeBinned, historyOf } from "../workspace/library/history.ts";
import { recover } from "../workspace/library/recover.ts";
import { removeGame, removeRun } from "../workspace/library/remove.ts";
import { join, rename, split } from "../workspace/library/split-and-join.ts";
import { findRun } from "../workspace/loading/open-run.ts";
import { findGame, libraryRom, readRomFile, romSource } from "./load-media.ts";
import { type ConsoleTool, workspaceOp } from "./ops.ts";

const FOR_THE_OWNER = { changes: true, role: "owner" } as const;

const title = z.string().trim().min(1).max(200);

function describeGame(game: Game) {
  const { sha1, name, size } = latestRevision(game);
  return {
    id: game.id,
    title: game.title,
    platform: game.platform,
    sha1,
    name,
    size,
    revisions: game.revisions.length,
  };
}

/** Several lists, cut at the same place, so that one `next` pages through them all. */
function pageOfEach(lists: Record<string, object[]>, request: PageRequest): Answer {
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
async function history(context: WorkspaceContext, args: PageRequest & { rom?: string }): Promise<Answer> {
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

export const library: ConsoleTool = {
  name: "library",
  description: `The tab's games. A rebuilt or patched ROM is a revision, and shares its game's states and saves. What any tool removes or replaces stays in a bin for 30 days; its "undo" is the "id" to recover.
- list: games, by "query". add: store a ROM without starting it.
- history: a game's runs, saves, removed items and revisions. With no "rom", the bin.
- recover: bring back a removed item, or make a save current.
- rename. split: make a revision its own game. join: put "rom" "into" another.
- remove: an unloaded game or "run". empty: the bin, for good.
- backup: all as one zip, to "path" or as base64. restore: add one; with "overwrite" its saves and places become current.`,
  example: { op: "history", rom: "game.nes" },
  defaultOp: "list",
  ops: {
    list: workspaceOp({ changes: false }, { query: z.string().default(""), ...paging }, async (_, args) => {
      const wanted = (game: Game) =>
        `${game.title} ${game.platform}`.toLowerCase().includes(args.query.toLowerCase());
      const found = (await games.values()).filter(wanted).sort((a, b) => a.title.localeCompare(b.title));
      const { items, position } = pageOf(found.map(describeGame), args);
      return { ...position, games: items };
    }),
    add: workspaceOp({ changes: true }, romSource, async ({ batch, files }, args) => {
      exactlyOne(args, ["path", "base64"]);
      const prepared = await prepareRom(await readRomFile(files, args), args);
      const { game, notes } = await addRom(batch, prepared);
      return { ...describeGame(game), notes: [...prepared.rom.notes, ...notes] };
    }),
    history: workspaceOp({ changes: false }, { rom: libraryRom.optional(), ...paging }, history),
    recover: workspaceOp(
      { changes: false },
      { id: z.string().min(1), rom: libraryRom.optional() },
      async (context, args) => {
        const recovered = await context.change((inner) => recover(inner, args.id), undefined);
        const machine = context.machines.list().find(({ run }) => run === recovered.run)?.machine;
        if (recovered.recovered !== "romEdits" || machine === undefined) return recovered;
        // The running game should have the edits too.
        return {
          ...(await context.call("romPatch", { op: "try", machine })),
          changed: undefined,
          ...recovered,
        };
      },
    ),
    rename: workspaceOp(FOR_THE_OWNER, { rom: libraryRom, title }, async (context, args) => {
      const { game } = await findInLibrary(args.rom);
      return { ...describeGame(await rename(context, game, args.title)), was: game.title };
    }),
    split: workspaceOp(FOR_THE_OWNER, { rom: libraryRom, title: title.optional() }, async (context, args) => {
      const found = await findGame(context, args.rom);
      return { ...describeGame(await split(context, found, args.title)), from: found.game.id };
    }),
    join: workspaceOp(FOR_THE_OWNER, { rom: libraryRom, into: z.string().min(1) }, async (context, args) => {
      const [from, into] = await Promise.all([findInLibrary(args.rom), findInLibrary(args.into)]);
      const { game, notes } = await join(context, from.game, into.game);
      return { ...describeGame(game), notes };
    }),
    remove: workspaceOp(
      FOR_THE_OWNER,
      {
        rom: libraryRom.optional(),
        run: z.string().min(1).optional(),
        permanently: z.boolean().default(false).describe("Skip the bin"),
      },
      async (context, args) => {
        const named = args.rom === undefined ? undefined : (await findInLibrary(args.rom)).game;
        if (args.run !== undefined) {
          const { game, run } = await findRun(args.run, named);
          return { removed: run.id, title: game.title, undo: removeRun(context, run, args.permanently) };
        }
        if (!named) throw new CallError('Give "rom" to remove a game, or "run" to remove one run.');
        return {
          removed: named.id,
          title: named.title,
          undo: await removeGame(context, named, args.permanently),
        };
      },
    ),
    empty: workspaceOp(FOR_THE_OWNER, {}, async ({ batch }) => {
      const items = await binOf();
      await erase(batch, items);
      return { erased: items.length };
    }),
    backup: workspaceOp(FOR_THE_OWNER, { path: path.optional(), overwrite }, async (context, args) =>
      (await import("../workspace/library/backup.ts")).backUp(context, args.path),
    ),
    restore: workspaceOp(
      FOR_THE_OWNER,
      { path: romSource.path, base64: romSource.base64, overwrite },
      async (context, args) => {
        const { restore } = await import("../workspace/library/restore.ts");
        return restore(context, await context.files.receiveLarge(args), args.overwrite ?? false);
      },
    ),
  },
};
