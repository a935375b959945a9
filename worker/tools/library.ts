import * as z from "zod";
import { CallError, quote } from "../calls/errors.ts";
import { exactlyOne } from "../calls/fields.ts";
import { pageOf, paging } from "../calls/paging.ts";
import { findInLibrary, latestRevision, removeGame, shelve } from "../library/games.ts";
import { intake } from "../library/intake.ts";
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
- remove: delete a game with its states, battery save and runs. Unload its machines first.`,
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
  },
};
