import * as z from "zod";
import { address, integer, record } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import { observed, romPlace } from "./fields.ts";
import { type ConsoleTool, debugOp, lazy } from "./ops.ts";

const references = () => import("../features/disassembly/references.ts");

const LOOKS = { moves: false };
const flag = z.boolean().optional();

export const disasm: ConsoleTool = {
  name: "disasm",
  description: `Read the code, with names.
- at: "count" instructions from "address" (default: pc), in any "bank" or at a file "offset". A guessed "mode" is marked.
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
        bank: romPlace.bank,
        offset: romPlace.offset,
        compact: flag.describe("Plain text, a fifth of the size"),
        count: integer(1, 1000).optional().describe("Instructions. Default 16"),
        before: integer(0, 1000).optional().describe("Instructions before it"),
        mode: record({ thumb: flag, shortA: flag, shortIndex: flag })
          .optional()
          .describe("ARM: thumb. 65816: shortA and shortIndex, for 8 bits"),
      },
      lazy(() => import("../features/disassembly/at.ts"), "at"),
    ),
    xrefs: debugOp(LOOKS, { address, ...observed, ...paging }, lazy(references, "xrefs")),
    functions: debugOp(LOOKS, { ...observed, ...paging }, lazy(references, "functions")),
  },
};
