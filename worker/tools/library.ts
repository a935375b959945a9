import * as z from "zod";
import { CallError, quote } from "../calls/errors.ts";
import { exactlyOne, overwrite, path } from "../calls/fields.ts";
import { pageOf, paging } from "../calls/paging.ts";
import { findInLibrary, latestRevision, removeGame, shelve } from "../library/games.ts";
import { intake } from "../library/intake.ts";
import { limits } from "../protocol/limits.ts";
import { type Game, games } from "../storage/records.ts";
import { libraryRom, readRomFile, romSource } from "./load-media.ts";
import { type ConsoleTool, roomOp } from "./ops.ts";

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

export const library: ConsoleTool = {
  name: "library",
  description: `The games stored in the tab. A game is a path or a base ROM: a rebuilt or patched ROM is a new revision of it, and shares its states and battery save.
- list: every game, or those whose title or platform holds "query".
- add: store a ROM without starting it. loadMedia stores too.
- remove: delete a game with its states, battery save and runs. Unload its machines first.
- backup: the whole library as one zip, to "path" (without one, as base64).
- restore: add a backup to the library. Without "overwrite", nothing that is here is lost.`,
  example: { op: "list" },
  defaultOp: "list",
  ops: {
    list: roomOp(
      { changes: false },
      { query: z.string().default("").describe("Text to look for"), ...paging },
      async (_, args) => {
        const wanted = (game: Game) =>
          `${game.title} ${game.platform}`.toLowerCase().includes(args.query.toLowerCase());
        const found = (await games.values()).filter(wanted).sort((a, b) => a.title.localeCompare(b.title));
        const { items, position } = pageOf(found.map(describeGame), args);
        return { ...position, games: items };
      },
    ),
    add: roomOp({ changes: true }, romSource, async ({ batch, files }, args) => {
      exactlyOne(args, ["path", "base64"]);
      const arrival = await intake(await readRomFile(files, args), args);
      const { game, notes } = await shelve(batch, arrival);
      return { ...describeGame(game), notes: [...arrival.rom.notes, ...notes] };
    }),
    remove: roomOp(
      { changes: true, role: "owner" },
      { rom: libraryRom },
      async ({ batch, machines }, args) => {
        const { game } = await findInLibrary(args.rom);
        const users = machines
          .list()
          .filter((machine) => machine.game === game.id)
          .map(({ machine }) => machine);
        if (users.length > 0) {
          throw new CallError(
            `${quote(game.title)} is loaded on ${users.join(", ")}. Call host op "unload" for each first.`,
            409,
          );
        }
        await removeGame(batch, game);
        return { removed: game.id, title: game.title };
      },
    ),
    backup: roomOp(
      { changes: true, role: "owner" },
      { path: path.optional(), overwrite },
      async ({ files }, args) => {
        const { bytes, games } = await (await import("../library/backup.ts")).backUp();
        return { games, ...(await files.deliver(args.path, bytes)) };
      },
    ),
    restore: roomOp(
      { changes: true, role: "owner" },
      {
        path: romSource.path,
        base64: romSource.base64,
        overwrite: z
          .boolean()
          .default(false)
          .describe("Let the backup's battery saves and places to resume replace those here"),
      },
      async ({ batch, files }, args) => {
        const bytes = await files.receive(args, limits.backupBytes);
        return (await import("../library/restore.ts")).restore(
          batch,
          { name: args.path ?? "backup", bytes },
          args.overwrite,
        );
      },
    ),
  },
};
