/** Shortens the console tools' schemas for the list that an agent pays for on every turn. The `help` tool has the rest. */

import { ALIASES } from "../../../worker/base/calls/declare.ts";
import type { CatalogTool, JsonSchema } from "../../../worker/base/protocol/catalog.ts";

/** An argument that this many tools describe in the same words is described by the first alone. */
const COMMON = 3;

/** Drops the descriptions at every depth, and writes a choice of plain types as one list. */
function bare(schema: JsonSchema): JsonSchema {
  return JSON.parse(JSON.stringify(schema), (key, value) => {
    if (key === "description" && typeof value === "string") return undefined;
    const choices: JsonSchema[] | undefined = value?.anyOf;
    if (!choices?.every(({ type }) => type === "string" || type === "integer")) return value;
    return { type: choices.map(({ type }) => type) };
  });
}

export function abridge(tools: CatalogTool[]): CatalogTool[] {
  const described = tools.flatMap(({ inputSchema }) => Object.values(inputSchema.properties));
  const isRepeat = (schema: JsonSchema) => {
    const same = described.filter(({ description }) => description === schema.description);
    return same.length >= COMMON && same[0] !== schema;
  };
  return tools.map((tool) => {
    if (tool.category) return tool;
    const names = Object.keys(tool.inputSchema.properties);
    // Another spelling comes after the argument that it stands for, and is still accepted.
    const isAlias = (name: string) => names.slice(0, names.indexOf(name)).includes(ALIASES.get(name) ?? "");
    const properties = Object.entries(tool.inputSchema.properties)
      .filter(([name]) => !isAlias(name))
      .map(([name, schema]) => [
        name,
        { ...bare(schema), description: isRepeat(schema) ? undefined : schema.description },
      ]);
    return { ...tool, inputSchema: { ...tool.inputSchema, properties: Object.fromEntries(properties) } };
  });
}
