import * as z from "zod";
import { address, integer, record } from "../base/calls/fields.ts";
import { pageOf, paging } from "../base/calls/paging.ts";
import { addressOn } from "../engine/timeline/scope.ts";
import { notesOnCode, observe, observed } from "../features/debugger/debugging.ts";
import { type ConsoleTool, debugOp } from "./ops.ts";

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
        mode: record({ thumb: flag, shortA: flag, shortIndex: flag })
          .optional()
          .describe("ARM: thumb. 65816: shortA and shortIndex, for 8 bits"),
      },
      ({ debug, timeline, listing }, args) =>
        listing(debug, {
          address: args.address === undefined ? undefined : addressOn(timeline, args.address),
          count: args.count ?? 16,
          mode: args.mode,
        }),
    ),
    xrefs: debugOp(LOOKS, { address, ...observed, ...paging }, async (context, args) => {
      const target = addressOn(context.timeline, args.address);
      const label = typeof args.address === "string" ? context.timeline.symbols.get(args.address) : undefined;
      const { observer, span } = await observe(
        context,
        args,
        (moments) => new context.Survey(context.debug, moments),
      );
      const { items, position } = pageOf(observer.references(target, label?.romOffset), args);
      return { ...span, ...position, xrefs: items, notes: notesOnCode(context) };
    }),
    functions: debugOp(LOOKS, { ...observed, ...paging }, async (context, args) => {
      const { observer, span } = await observe(
        context,
        args,
        (moments) => new context.Survey(context.debug, moments),
      );
      const { items, position } = pageOf(observer.functions(), args);
      return { ...span, ...position, functions: items, notes: notesOnCode(context) };
    }),
  },
};
