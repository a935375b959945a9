import * as z from "zod";
import { ONLY_OP } from "../base/calls/declare.ts";
import { schemaOf } from "../base/calls/describe.ts";
import { findNamed, unknownName } from "../base/errors.ts";
import { type ConsoleOp, type ConsoleTool, workspaceOp } from "./ops.ts";

function argumentNames(op: ConsoleOp): string {
  const { properties, required } = schemaOf(op);
  return Object.keys(properties)
    .map((name) => (required.includes(name) ? name : `${name}?`))
    .join(", ");
}

function explain({ description, details, example, ops }: ConsoleTool, opName: string | undefined) {
  const op = ops[opName ?? ONLY_OP];
  if (opName !== undefined && !Object.hasOwn(ops, opName)) throw unknownName("op", opName, Object.keys(ops));
  if (op) return { details, ...schemaOf(op) };
  const takes = Object.entries(ops).map(([name, each]) => [name, argumentNames(each)]);
  return { description, details, example, ops: Object.fromEntries(takes) };
}

export function helpOn(tools: ConsoleTool[]): ConsoleTool {
  return {
    name: "help",
    description: `More on a "tool" than its description has, and which arguments each op takes. With "of", that op's arguments in full.`,
    example: { tool: "romPatch", of: "write" },
    ops: {
      [ONLY_OP]: workspaceOp({ changes: false }, { tool: z.string(), of: z.string().optional() }, (_, args) =>
        explain(findNamed("tool", tools, args.tool), args.of),
      ),
    },
  };
}
