import * as z from "zod";
import { expressions, hexBytes, integer, overwrite, path, record } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import { limits } from "../base/limits.ts";
import { VALUE_FORMATS } from "../base/memory/reader.ts";
import { COMPARISONS } from "../base/memory/search.ts";
import { timeBudget } from "../engine/calls/running.ts";
import { listRegions, read, write } from "../features/memory/access.ts";
import { diff, matches, search, searchNext, snapshot } from "../features/memory/search.ts";
import { depth, placeArguments } from "./fields.ts";
import { type ConsoleTool, lazy, machineOp } from "./ops.ts";
import { withLocals } from "./with-locals.ts";

const values = () => import("../features/memory/values.ts");

const value = integer(-(2 ** 31), 2 ** 32 - 1)
  .optional()
  .describe("The number to look for or compare with");
const observation = record({ frame: integer(0, limits.runFrames), value: integer(-(2 ** 31), 2 ** 32 - 1) });
const name = z.string().min(1).max(100).default("default").describe("Of the snapshot");

export const memory: ConsoleTool = {
  name: "memory",
  description: `Memory, by CPU "address" or by "region" and "offset". Reading has no side effects.
- read: "length" bytes (default 16) as hex. Past 3072 it is cut: go on from "next", raise "limit", or give "path".
- write: the bytes of "hex", or a variable's "value"; hardware acts on them. For ROM, use romPatch.
- evaluate: the values of "expressions" now. C works: hero, coins[i].x, p->next.
- regions: a list.
- find: a variable and the code that writes it, from the "values" that the screen showed at two or more past frames, in any encoding.
- search: start looking for a hidden one. Keeps the places in RAM, or a part, that hold "value", or all.
- searchNext: keep the places that pass "compare". eq (default), ne, gt and lt take "value" (gt and lt without one use the last reading); inc and dec take an optional exact step; changed and unchanged take none. Play between searches.
- matches: the places left.
- snapshot, diff: remember RAM under "name", then list what differs.`,
  details: `find: "values" is such as [{"frame": 1385, "value": 3}, {"frame": 2542, "value": 2}]. input sequence with "sheet", or timeline clip, gives pictures with their frames. It tries binary, BCD, digits and tile numbers, with offsets and scales, and changes the likeliest on trial to tell the variable from its copies. A match's "type" and "endian" are for symbols define, and "encoding" says what they leave out. The machine does not move.`,
  example: { op: "read", address: "0x0000", length: 32 },
  ops: {
    read: machineOp(
      {
        ...placeArguments,
        limit: paging.limit,
        path: path.optional().describe("Write the bytes here"),
        overwrite,
        depth,
      },
      withLocals(read),
    ),
    write: machineOp(
      {
        ...placeArguments,
        hex: hexBytes.optional().describe('Such as "a9ff"'),
        value: z.union([z.number(), z.string()]).optional().describe("To write, look for or compare with"),
        depth,
      },
      withLocals(write),
    ),
    regions: machineOp({}, listRegions),
    evaluate: machineOp(
      { expressions, depth },
      withLocals(async (context, args, named) => (await values()).evaluate(context, args, named)),
    ),
    find: machineOp(
      {
        values: z.array(observation).min(2).max(16),
        ...placeArguments,
        limit: integer(1, 20).optional(),
        timeBudget,
      },
      lazy(() => import("../features/value-search/find-value.ts"), "findValue"),
    ),
    search: machineOp(
      {
        ...placeArguments,
        value,
        size: integer(1, 8).default(1).describe("Bytes in the variable. Default 1"),
        as: z
          .enum(VALUE_FORMATS)
          .default("unsigned")
          .describe('How it is stored; "digits" is one decimal digit a byte'),
        limit: paging.limit,
      },
      search,
    ),
    searchNext: machineOp(
      { compare: z.enum(COMPARISONS).default("eq"), value, limit: paging.limit },
      searchNext,
    ),
    matches: machineOp(paging, matches),
    snapshot: machineOp({ ...placeArguments, name }, snapshot),
    diff: machineOp({ name, ...paging }, diff),
  },
};
