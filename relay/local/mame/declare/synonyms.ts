import * as z from "zod";
import { ONLY_OP } from "../../../../worker/base/calls/declare.ts";
import { CallError } from "../../../../worker/base/errors.ts";
import { type MameOp, type MameTool, mameOp } from "./tool.ts";

/**
 * Lets a tool without ops take an argument by the name that the other tools use, as well as by the one that it has
 * from `mame_mcp`.
 */
export function withSynonym(tool: MameTool, synonym: string, name: string): MameTool {
  const op = tool.ops[ONLY_OP] as MameOp;
  const field = op.args.shape[name] as z.ZodType;
  const absent = field.safeParse(undefined);
  const optional = (field instanceof z.ZodDefault ? (field.unwrap() as z.ZodType) : field).optional();
  const shape = {
    ...op.args.shape,
    [synonym]: optional.describe(field.description ?? ""),
    [name]: optional.describe(`Same as "${synonym}"${absent.success ? "" : "; one of the two is required"}`),
  };
  const both = mameOp(shape, (context, { [synonym]: given, ...args }) => {
    if (given !== undefined && args[name] !== undefined)
      throw new CallError(`Give "${synonym}" or "${name}", not both: they are the same argument.`);
    const value = given ?? args[name] ?? absent.data;
    if (value === undefined) throw new CallError(`"${synonym}" is missing.`);
    return op.run(context, { ...args, [name]: value });
  });
  return { ...tool, ops: { [ONLY_OP]: both } };
}
