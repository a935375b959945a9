import * as z from "zod";
import { ONLY_OP } from "../base/calls/declare.ts";
import { path } from "../base/calls/fields.ts";
import { load } from "../workspace/loading/load-media.ts";
import { libraryRom, romSource } from "./fields.ts";
import { type ConsoleTool, workspaceOp } from "./ops.ts";

export const loadMedia: ConsoleTool = {
  name: "loadMedia",
  description:
    'Load a ROM and power it on, paused at frame 0, and make it this session\'s machine. Give one of "path", "base64" or "rom". The platform is told from the content; zip, 7z and gzip archives and copier headers are handled, and "notes" says what was repaired or assumed. A symbol file beside the ROM is loaded too. It replaces only a machine that this session loaded. To run several games, give each a new "machine" name.',
  example: { path: "game.nes" },
  ops: {
    [ONLY_OP]: workspaceOp(
      { changes: true },
      {
        ...romSource,
        rom: libraryRom.optional(),
        patches: z
          .array(path)
          .max(32)
          .default([])
          .describe("Paths of IPS, BPS or UPS patches, applied in order to a copy"),
        saveRam: path.optional().describe("Path of a battery save to start with"),
        blankSave: z.boolean().default(false).describe("Start without the stored save, and never replace it"),
        resume: z.boolean().default(false).describe('With "rom": go on from where the game was last played'),
        run: z.string().min(1).optional().describe("Open this run of the library's history"),
        coreOptions: z
          .record(z.string(), z.string())
          .optional()
          .describe('libretro options; host op "options" lists them'),
      },
      load,
    ),
  },
};
