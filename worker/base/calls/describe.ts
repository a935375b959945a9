import * as z from "zod";
import type { CatalogTool, JsonSchema } from "../protocol/catalog.ts";
import { ALIASES, ONLY_OP, type Op, type Tool } from "./declare.ts";

/** Some clients refuse the first two keywords. A default can differ between ops, so descriptions give it instead. */
const LEFT_OUT = ["$schema", "propertyNames", "default"];
/** No ordinary call meets these limits and an error names them, so they are kept out of the list that agents read. */
const UNSAID = ["minLength", "maxLength", "minItems", "maxItems", "pattern", "format"];
const HUGE = 256;
/** Many tools take these, so the guide explains them once. */
const IN_THE_GUIDE = ["skip", "timeBudget", "screenshot"];

function isWorthSaying(key: string, value: unknown): boolean {
  if (key === "minimum") return Number(value) > 1 || (Number(value) < 0 && Number(value) > -HUGE);
  if (key === "maximum") return Number(value) < HUGE;
  if (key === "additionalProperties") return value !== false;
  return !LEFT_OUT.includes(key) && !UNSAID.includes(key);
}

export function schemaOf(op: Op<never>): { properties: Record<string, JsonSchema>; required: string[] } {
  const schema = z.toJSONSchema(op.args, { io: "input" });
  const plain = JSON.parse(
    JSON.stringify(schema, (key, value) => (isWorthSaying(key, value) ? value : undefined)),
  );
  const required = Object.entries(op.args.shape).filter(([, field]) => !field.safeParse(undefined).success);
  return { properties: plain.properties, required: required.map(([name]) => name) };
}

/** Merges all of a tool's ops into one flat schema, as clients do not accept a union at the top. */
export function describeTool(tool: Tool<Op<never>>): CatalogTool {
  const { name, description, details, example, ops, defaultOp } = tool;
  const only = ops[ONLY_OP];
  const properties: Record<string, JsonSchema> = only
    ? {}
    : { op: { type: "string", enum: Object.keys(ops) } };
  for (const op of Object.values(ops)) {
    for (const [argument, schema] of Object.entries(schemaOf(op).properties)) {
      if (IN_THE_GUIDE.includes(argument)) delete schema.description;
      properties[argument] ??= schema;
    }
  }
  const needed = only ? schemaOf(only).required : defaultOp === undefined ? ["op"] : [];
  for (const [alias, argument] of ALIASES) {
    if (!(argument in properties)) continue;
    const need = needed.includes(argument) ? "; one of the two is required" : "";
    properties[alias] ??= { ...properties[argument], description: `Same as "${argument}"${need}` };
  }
  // A client that checks `required` would refuse the other spelling.
  const required = needed.filter((argument) => !ALIASES.has(argument));
  return { name, description, details, example, inputSchema: { type: "object", properties, required } };
}
