/** A tool is declared once. Validation, the MCP list, OpenAPI and the reference all come from here. */
import * as z from "zod";
import { CallError, quote, unknownName } from "../errors.ts";
import type { Image } from "../protocol/wire.ts";

export type Answer = Record<string, unknown> & { images?: Image[] };
export type Shape = Record<string, z.ZodType>;

export interface Op<Context> {
  args: z.ZodObject;
  /** Receives the arguments as the schema above has parsed them. */
  run(context: Context, args: Record<string, unknown>): Answer | Promise<Answer>;
}

export type Handler<Context, S extends Shape> = (
  context: Context,
  args: z.output<z.ZodObject<S>>,
) => Answer | Promise<Answer>;

/** What a handler answers, for a caller that reads its fields. */
export type ResultOf<Run extends (...args: never) => unknown> = Awaited<ReturnType<Run>>;

/** The key in `Tool.ops` of a tool that takes no `op`. */
export const ONLY_OP = "";

export interface Tool<AnyOp extends Op<never>> {
  name: string;
  /** What it does, what it costs and what it assumes. */
  description: string;
  /** What an agent needs only now and then. It is left out of the tool list, and the `help` tool gives it. */
  details?: string;
  example: Record<string, unknown>;
  /** An argument that several ops take has one type and one description. */
  ops: Record<string, AnyOp>;
  /** The op that is used when a call leaves `op` out. */
  defaultOp?: string;
}

/** Other spellings that every tool accepts, whichever of a pair it declares. */
export const ALIASES = new Map([
  ["addr", "address"],
  ["address", "addr"],
  ["len", "length"],
  ["length", "len"],
]);

export interface ParsedCall<AnyOp> {
  opName: string;
  op: AnyOp;
  args: Record<string, unknown>;
}

/** Checks a call's arguments against its op. Nothing is ignored: what the op does not take is an error. */
export function parseCall<AnyOp extends Op<never>>(
  tool: Tool<AnyOp>,
  raw: Record<string, unknown>,
): ParsedCall<AnyOp> {
  // Some clients send null for every argument that they leave out.
  const given = new Map(Object.entries(raw).filter(([, value]) => value !== null && value !== undefined));
  const [opName, op] = chooseOp(tool, given);
  for (const [alias, name] of ALIASES) {
    if (!given.has(alias) || !(name in op.args.shape)) continue;
    if (given.has(name))
      throw new CallError(`Give "${name}" or "${alias}", not both: they are the same argument.`);
    given.set(name, given.get(alias));
    given.delete(alias);
  }
  const takesAnything = op.args.def.catchall instanceof z.ZodUnknown;
  for (const name of given.keys())
    if (!takesAnything && !Object.hasOwn(op.args.shape, name)) throw strayArgument(tool, opName, name);

  const parsed = op.args.safeParse(Object.fromEntries(given), { reportInput: true });
  if (parsed.success) return { opName, op, args: parsed.data };
  throw new CallError(parsed.error.issues.slice(0, 3).map(explain).join(" "));
}

function chooseOp<AnyOp extends Op<never>>(tool: Tool<AnyOp>, given: Map<string, unknown>): [string, AnyOp] {
  const only = tool.ops[ONLY_OP];
  if (only) return [ONLY_OP, only];
  const names = Object.keys(tool.ops);
  const name = given.get("op") ?? tool.defaultOp;
  if (name === undefined) throw new CallError(`${tool.name} needs "op", one of: ${names.join(", ")}.`);
  given.delete("op");
  const found = Object.entries(tool.ops).find(([candidate]) => candidate === name);
  if (!found) throw unknownName(`op of ${tool.name}`, String(name), names);
  return found;
}

function strayArgument(tool: Tool<Op<never>>, opName: string, name: string): CallError {
  const own = Object.keys(tool.ops[opName]?.args.shape ?? {});
  const takers = Object.entries(tool.ops).filter(([, op]) =>
    [name, ALIASES.get(name) ?? name].some((spelling) => Object.hasOwn(op.args.shape, spelling)),
  );
  if (takers.length === 0) return unknownName("argument", name, own);
  const ops = takers.map(([taker]) => quote(taker)).join(", ");
  return new CallError(
    `Op "${opName}" does not take ${quote(name)}, which is for op ${ops}. It takes: ${own.join(", ")}.`,
  );
}

function explain(issue: z.core.$ZodIssue): string {
  const name = issue.path.join(".");
  if (issue.input === undefined) return `"${name}" is missing.`;
  if (issue.code === "invalid_value")
    return unknownName(name, String(issue.input), issue.values.map(String)).message;
  return `"${name}": ${issue.message.replace(/\.$/, "")}.`;
}
