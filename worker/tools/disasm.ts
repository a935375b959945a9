import * as z from "zod";
import { address, integer, overwrite, path } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import { timeBudget } from "../engine/calls/running.ts";
import { cpuMode, fileInput, observed, romPlace } from "./fields.ts";
import { type ConsoleTool, debugOp, lazy, machineOp } from "./ops.ts";

const references = () => import("../features/disassembly/references.ts");

const LOOKS = { moves: false };
const flag = z.boolean().optional();
const place = {
  address: address.optional().describe("A number or a name"),
  bank: romPlace.bank,
  offset: romPlace.offset,
};

export const disasm: ConsoleTool = {
  name: "disasm",
  description: `Read the code, with names.
- at: "count" instructions from "address" (default: pc), in any "bank" or at a file "offset". A guessed "mode" is marked.
- routine: the whole routine around it, with callers, callees, variables and hardware.
- callGraph: the calls around that, with a picture.
- log: the bytes that play has run or read, by bank. "path" writes or "import"s a .cdl.
- export: source that rebuilds the ROM, and a Ghidra file, in the folder "path".
- xrefs: what jumps to it or names it, and whether that "ran".
- functions: the routines that were called.
The last two count in "frames" new frames, or else look back.`,
  example: { op: "at", count: 12 },
  defaultOp: "at",
  ops: {
    at: debugOp(
      LOOKS,
      {
        ...place,
        compact: flag.describe("Plain text, a fifth of the size"),
        analyse: flag.describe("Show data as data, and mark code that has not run"),
        count: integer(1, 1000).optional().describe("Instructions. Default 16"),
        before: integer(0, 1000).optional().describe("Instructions before it"),
        mode: cpuMode,
      },
      lazy(() => import("../features/disassembly/at.ts"), "at"),
    ),
    routine: debugOp(
      LOOKS,
      { ...place, ...paging },
      lazy(() => import("../features/disassembly/routine.ts"), "routine"),
    ),
    callGraph: debugOp(
      LOOKS,
      { ...place, depth: integer(1, 4).optional().describe("Default 2"), ...paging },
      lazy(() => import("../features/disassembly/call-graph.ts"), "callGraph"),
    ),
    xrefs: debugOp(LOOKS, { ...place, ...observed, ...paging }, lazy(references, "xrefs")),
    functions: debugOp(
      LOOKS,
      { all: flag.describe("Uncalled ones too"), ...observed, ...paging },
      lazy(references, "functions"),
    ),
    log: machineOp(
      {
        ...fileInput,
        import: flag,
        format: z.enum(["fceux", "mesen"]).optional(),
        overwrite,
        ...paging,
        timeBudget,
      },
      lazy(() => import("../features/code-log/commands.ts"), "log"),
    ),
    export: machineOp(
      { path: path.optional(), overwrite },
      lazy(() => import("../features/export/export.ts"), "exportProject"),
    ),
  },
};
