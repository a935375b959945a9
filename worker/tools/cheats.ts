import * as z from "zod";
import { address, integer } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import { MOST_NAME_CHARACTERS } from "../formats/cheats/effect-schema.ts";
import { fileInput } from "./fields.ts";
import { type ConsoleTool, lazy, machineOp } from "./ops.ts";

const commands = () => import("../features/cheats/commands.ts");

const code = z.string().optional().describe('Join several with "+"');
const name = z.string().trim().min(1).max(MOST_NAME_CHARACTERS).optional();
const format = z.string().optional().describe("Such as gameGenie. Default: any");
const number = integer(0, 0xffffffff);

export const cheats: ConsoleTool = {
  name: "cheats",
  description: `The game keeps the list. A cheat that is on outlasts resets and loaded states.
- apply: a Game Genie, Action Replay, GameShark, CodeBreaker or raw "code" (hex ADDRESS:VALUE or ADDRESS?COMPARE:VALUE), or a listed "name". Says if it cannot take effect.
- remove: a "code", a "name" or "all".
- make: the codes that put "value" at "address".
- import: a libretro or Snes9x .cht.`,
  example: { op: "apply", code: "SXIOPO" },
  defaultOp: "list",
  ops: {
    apply: machineOp(
      { code, name, format, enabled: z.boolean().default(true).describe("false lists it, off") },
      lazy(commands, "apply"),
    ),
    remove: machineOp(
      { code, name, all: z.boolean().optional().describe("Every cheat") },
      lazy(commands, "remove"),
    ),
    list: machineOp({ query: z.string().default(""), ...paging }, lazy(commands, "list")),
    make: machineOp(
      {
        address: address.describe("Or a symbol"),
        value: number.describe("To put there"),
        size: integer(1, 4).optional().describe("In bytes"),
        compare: number.optional().describe("Only where this is"),
        format,
      },
      lazy(commands, "make"),
    ),
    import: machineOp(fileInput, lazy(commands, "importFile")),
  },
};
