import * as z from "zod";
import { CallError, unknownName } from "../calls/errors.ts";
import { address, base64Bytes, path } from "../calls/fields.ts";
import { pageOf, paging } from "../calls/paging.ts";
import { addressOn } from "../machine/scope.ts";
import { formatAddress, VALUE_TYPES } from "../memory/reader.ts";
import { definitions } from "../storage/records.ts";
import { readStableRetro } from "../symbols/stable-retro.ts";
import { checkDefinition, type Definition, readVariable } from "../symbols/variables.ts";
import { type ConsoleTool, type MachineContext, machineOp } from "./ops.ts";

const MAX_NOTES = 10;
const name = z.string().min(1).max(200).describe("A symbol's name");

function describe({ timeline }: MachineContext, symbol: Definition): Record<string, unknown> {
  const described = { name: symbol.name, address: formatAddress(symbol.address), type: symbol.type };
  try {
    return { ...described, value: symbol.type && readVariable(timeline.emulator.bus, symbol) };
  } catch (error) {
    // Its bank may be switched out just now.
    if (error instanceof CallError) return described;
    throw error;
  }
}

function named({ timeline: { symbols } }: MachineContext, wanted: string): Definition {
  const symbol = symbols.get(wanted);
  if (!symbol) throw unknownName("symbol", wanted, symbols.names(), 404);
  return symbol;
}

export const symbols: ConsoleTool = {
  name: "symbols",
  description: `Names for addresses. They stay with the game, and work in every address and expression: a variable means its value, or between brackets its address.
- define: name an "address". With "type" it is a variable. remove forgets it.
- load: variables from a stable-retro data.json.
- list: every name, or those that hold "query", with values.
- resolve: one "name".`,
  example: { op: "define", name: "lives", address: "0x17", type: "u8" },
  defaultOp: "list",
  ops: {
    define: machineOp(
      {
        name,
        address: address.describe('A number, "0xC06C", "$C06C" or a name, with an optional +offset'),
        type: z
          .string()
          .toLowerCase()
          .optional()
          .describe(
            "u8, s8, u16, s16, u24, u32, bcd, bcd16 to bcd32, or digits2 to digits8 (a digit a byte)",
          ),
        endian: z.enum(["little", "big"]).optional().describe("Default: the CPU's"),
      },
      (context, args) => {
        const { timeline, batch } = context;
        const symbol = checkDefinition({
          name: args.name,
          address: addressOn(timeline, args.address),
          type: args.type,
          endian: args.endian,
        });
        if (symbol.type) timeline.emulator.bus.spansAt(symbol.address, VALUE_TYPES[symbol.type]?.size ?? 1);
        definitions.put(batch, [timeline.run.game, symbol.name], symbol);
        return describe(context, symbol);
      },
    ),
    remove: machineOp({ name }, (context, args) => {
      definitions.delete(context.batch, context.timeline.run.game, named(context, args.name).name);
      return { removed: args.name };
    }),
    load: machineOp(
      { path: path.optional(), base64: base64Bytes.optional().describe("The file itself") },
      async ({ timeline, batch, files }, args) => {
        const { found, notes } = readStableRetro(await files.receive(args), timeline.emulator.bus);
        for (const symbol of found) definitions.put(batch, [timeline.run.game, symbol.name], symbol);
        return { count: found.length, notes: notes.slice(0, MAX_NOTES) };
      },
    ),
    list: machineOp(
      { query: z.string().default("").describe("Text to look for"), ...paging },
      (context, args) => {
        const found = context.timeline.symbols
          .names()
          .filter((known) => known.toLowerCase().includes(args.query.toLowerCase()));
        const { items, position } = pageOf(found, { ...args, limit: args.limit ?? 30 });
        return { ...position, symbols: items.map((known) => describe(context, named(context, known))) };
      },
    ),
    resolve: machineOp({ name }, (context, args) => describe(context, named(context, args.name))),
  },
};
