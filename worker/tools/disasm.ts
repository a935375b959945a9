import * as z from "zod";
import { address, integer, record } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import { observed } from "./fields.ts";
import { type ConsoleTool, debugOp, lazy } from "./ops.ts";

const commands = () => import("../features/debugger/commands/disasm.ts");

const LOOKS = { moves: false };
const flag = z.boolean().optional();

export const disasm: ConsoleTool = {
  name: "disasm",
  description: `Read the code, with names.
- at: "count" instructions from "address" (default: pc), in the banks that are mapped now. The mode is from "mode", what has run or the symbols; a guess is marked.
- xrefs: the instructions that really jumped to "address", or that name it.
- functions: the routines that were really called.
The last two run "frames" new frames, or else look back.`,
  example: { op: "at", count: 12 },
  defaultOp: "at",
  ops: {
    at: debugOp(
      LOOKS,
      {
        address: address.optional().describe("A number or a name"),
        count: integer(1, 1000).optional().describe("Instructions. Default 16"),
        before: integer(0, 1000).optional().describe("Instructions before it"),
        mode: record({ thumb: flag, shortA: flag, shortIndex: flag })
          .optional()
          .describe("ARM: thumb. 65816: shortA and shortIndex, for 8 bits"),
      },
      lazy(commands, "at"),
    ),
    xrefs: debugOp(LOOKS, { address, ...observed, ...paging }, lazy(commands, "xrefs")),
    functions: debugOp(LOOKS, { ...observed, ...paging }, lazy(commands, "functions")),
  },
};
