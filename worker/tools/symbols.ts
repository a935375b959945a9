import * as z from "zod";
import { address, overwrite, path } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import { limits } from "../base/limits.ts";
import { fileInput, romPlace } from "./fields.ts";
import { type ConsoleTool, lazy, machineOp } from "./ops.ts";

const commands = () => import("../features/symbols/commands.ts");
const declarations = () => import("../features/symbols/declare.ts");
const sourceText = () => import("../features/symbols/source-text.ts");

const name = z.string().min(1).max(200);
const query = z.string().default("");
const { bank } = romPlace;
const place = address.describe('A number, "$C06C" or name+offset');

export const symbols: ConsoleTool = {
  name: "symbols",
  description: `Names for every address and expression. The name of data means its value; as &name, between brackets or as an address, its address. Code means its address.
- define: name an "address", or follow a build's symbol. remove forgets it, a type or a file.
- comment: put "text" on an "address" ("" removes), or list them.
- declare: C types, #defines and externs, from "source" or a header's "path". types lists them.
- load: a ca65 .dbg, VICE labels, .sym, .noi, .cdb, .mlb, .nl or ELF for this build, or a stable-retro data.json.
- list: every name, or those that hold "query", with values.
- resolve: a "name" or an "address", with its source line.
- export: defined names, to a "path" ending in .sym, .mlb, .nl, .lbl or .h.`,
  example: { op: "define", name: "lives", address: "0x17", type: "u8" },
  defaultOp: "list",
  ops: {
    define: machineOp(
      {
        name,
        address: place.optional(),
        bank,
        type: z
          .string()
          .max(limits.expressionLength)
          .optional()
          .describe('u8, s8 to s32, bcd, bcd16 to bcd32, digits2 to digits8, or C: "struct Coin[8]"'),
        endian: z.enum(["little", "big"]).optional().describe("Default: the CPU's"),
      },
      lazy(commands, "define"),
    ),
    comment: machineOp(
      { address: place.optional(), bank, text: z.string().max(4096).optional(), query, ...paging },
      lazy(() => import("../features/symbols/comment.ts"), "comment"),
    ),
    declare: machineOp(
      { source: z.string().optional(), path: path.optional() },
      lazy(declarations, "declare"),
    ),
    types: machineOp({ query, ...paging }, lazy(commands, "listTypes")),
    remove: machineOp({ name }, lazy(commands, "remove")),
    load: machineOp(fileInput, lazy(commands, "load")),
    list: machineOp(
      {
        query,
        own: z.boolean().default(false).describe("Leave out symbol files' names"),
        ...paging,
      },
      lazy(commands, "list"),
    ),
    resolve: machineOp({ name: name.optional(), address: place.optional(), bank }, lazy(commands, "resolve")),
    source: machineOp({ name: name.optional(), ...paging }, lazy(sourceText, "source")),
    export: machineOp({ path, overwrite }, lazy(commands, "exportNames")),
  },
};
