import * as z from "zod";
import { overwrite, path } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import * as commands from "../workspace/library/commands.ts";
import { libraryRom, romSource } from "./fields.ts";
import { type ConsoleTool, lazy, workspaceOp } from "./ops.ts";

const backingUp = () => import("../workspace/library/backup.ts");
const restoring = () => import("../workspace/library/restore.ts");

const FOR_THE_OWNER = { changes: true, role: "owner" } as const;

const title = z.string().trim().min(1).max(200);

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
    list: workspaceOp({ changes: false }, { query: z.string().default(""), ...paging }, commands.list),
    add: workspaceOp({ changes: true }, romSource, commands.add),
    history: workspaceOp({ changes: false }, { rom: libraryRom.optional(), ...paging }, commands.history),
    recover: workspaceOp(
      { changes: false },
      { id: z.string().min(1), rom: libraryRom.optional() },
      commands.recover,
    ),
    rename: workspaceOp(FOR_THE_OWNER, { rom: libraryRom, title }, commands.rename),
    split: workspaceOp(FOR_THE_OWNER, { rom: libraryRom, title: title.optional() }, commands.split),
    join: workspaceOp(FOR_THE_OWNER, { rom: libraryRom, into: z.string().min(1) }, commands.join),
    remove: workspaceOp(
      FOR_THE_OWNER,
      {
        rom: libraryRom.optional(),
        run: z.string().min(1).optional(),
        permanently: z.boolean().default(false).describe("Skip the bin"),
      },
      commands.remove,
    ),
    empty: workspaceOp(FOR_THE_OWNER, {}, commands.emptyBin),
    backup: workspaceOp(FOR_THE_OWNER, { path: path.optional(), overwrite }, lazy(backingUp, "backUp")),
    restore: workspaceOp(
      FOR_THE_OWNER,
      { path: romSource.path, base64: romSource.base64, overwrite },
      lazy(restoring, "restore"),
    ),
  },
};
