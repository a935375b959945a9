import * as z from "zod";
import { address, overwrite, path } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import { fileInput } from "./fields.ts";
import { type ConsoleTool, lazy, machineOp } from "./ops.ts";

const commands = () => import("../features/symbols/commands.ts");
const sourceText = () => import("../features/symbols/source-text.ts");

const name = z.string().min(1).max(200);
const place = address.describe('A number, "$C06C" or name+offset');

export const symbols: ConsoleTool = {
  name: "symbols",
  description: `Names for every address and expression. The name of data means its value; as &name, between brackets or as an address, its address. Code means its address.
- define: name an "address", or follow a build's symbol. remove forgets it, or a loaded file.
- load: a ca65 .dbg, VICE labels, .sym, .noi, .mlb, .nl or ELF for this build, or a stable-retro data.json.
- list: every name, or those that hold "query", with values.
- resolve: a "name" or an "address", with its source line.
- source: the lines of the file "name".
- export: defined names, to a "path" ending in .sym, .mlb, .nl or .lbl.`,
  example: { op: "define", name: "lives", address: "0x17", type: "u8" },
  defaultOp: "list",
  ops: {
    define: machineOp(
      {
        name,
        address: place,
        type: z
          .string()
          .toLowerCase()
          .optional()
          .describe(
            "u8, s8, u16, s16, u24, u32, bcd, bcd16 to bcd32, or digits2 to digits8 (a digit a byte)",
          ),
        endian: z.enum(["little", "big"]).optional().describe("Default: the CPU's"),
      },
      lazy(commands, "define"),
    ),
    remove: machineOp({ name }, lazy(commands, "remove")),
    load: machineOp(fileInput, lazy(commands, "load")),
    list: machineOp(
      {
        query: z.string().default(""),
        own: z.boolean().default(false).describe("Leave out symbol files' names"),
        ...paging,
      },
      lazy(commands, "list"),
    ),
    resolve: machineOp({ name: name.optional(), address: place.optional() }, lazy(commands, "resolve")),
    source: machineOp({ name: name.optional(), ...paging }, lazy(sourceText, "source")),
    export: machineOp({ path, overwrite }, lazy(commands, "exportNames")),
  },
};
