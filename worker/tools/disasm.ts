import { hex } from "@scure/base";
import * as z from "zod";
import { address, integer, record } from "../calls/fields.ts";
import { pageOf, paging } from "../calls/paging.ts";
import { addressOn } from "../machine/scope.ts";
import { formatAddress } from "../memory/reader.ts";
import { debugOp, observe, observed } from "./debugging.ts";
import type { ConsoleTool } from "./ops.ts";

const LOOKS = { moves: false };
const flag = z.boolean().optional();

export const disasm: ConsoleTool = {
  name: "disasm",
  description: `Read the code, with names.
- at: "count" instructions from "address" (default: pc), in the banks that are mapped now. It decodes in the CPU's present mode unless "mode" says otherwise; on the ARM an odd address is Thumb.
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
      ({ debug, timeline }, args) => {
        const { code, lens } = debug;
        const needsCpu = args.address === undefined || lens.probes.mode !== undefined;
        const cpu = needsCpu ? debug.cpu() : undefined;
        const asked = args.address === undefined ? (cpu?.pc as number) : addressOn(timeline, args.address);
        const isOdd = lens.probes.instructionSet === "arm" && asked % 2 === 1;
        const mode = { ...(cpu && code.modeOf(cpu)), ...(isOdd && { thumb: true }), ...args.mode };
        const lines = code.listing(asked - Number(isOdd), args.count ?? 16, mode).map((line) => {
          const { pc, symbol, ...place } = code.place(line);
          const written = timeline.symbols.sourceAt(line.pc, line.romOffset)?.text?.trim();
          return {
            address: pc,
            bytes: hex.encode(line.bytes.subarray(0, line.length)),
            text: line.text,
            label: timeline.symbols.nameAt(line.pc, line.romOffset),
            ...place,
            sourceText: written,
          };
        });
        const last = lines.at(-1);
        return {
          mode: lens.probes.mode && mode,
          lines,
          next: last && formatAddress(Number(last.address) + last.bytes.length / 2),
        };
      },
    ),
    xrefs: debugOp(LOOKS, { address, ...observed, ...paging }, async (context, args) => {
      const target = addressOn(context.timeline, args.address);
      const { observer, span } = await observe(
        context,
        args,
        (moments) => new context.Survey(context.debug, moments),
      );
      const { items, position } = pageOf(observer.references(target), args);
      return { ...span, ...position, xrefs: items };
    }),
    functions: debugOp(LOOKS, { ...observed, ...paging }, async (context, args) => {
      const { observer, span } = await observe(
        context,
        args,
        (moments) => new context.Survey(context.debug, moments),
      );
      const { items, position } = pageOf(observer.functions(), args);
      return { ...span, ...position, functions: items };
    }),
  },
};
