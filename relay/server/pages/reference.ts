import type { CatalogTool } from "../../../worker/base/protocol/catalog.ts";

interface Schema {
  type?: string | string[];
  enum?: unknown[];
  anyOf?: Schema[];
  items?: Schema;
  description?: string;
}

function typeName({ type = "any", enum: choices, anyOf, items }: Schema): string {
  if (choices) return choices.join(", ");
  if (anyOf) return anyOf.map(typeName).join(" or ");
  return items ? `list of ${typeName(items)}` : [type].flat().join(" or ");
}

export function argumentRows({
  inputSchema,
}: CatalogTool): { name: string; type: string; description: string }[] {
  return Object.entries<Schema>(inputSchema.properties).map(([name, schema]) => ({
    name,
    type: typeName(schema) + (inputSchema.required?.includes(name) ? " (required)" : ""),
    description: schema.description ?? "",
  }));
}

export function toolAsMarkdown(tool: CatalogTool): string {
  const rows = argumentRows(tool).map(
    ({ name, type, description }) => `| \`${name}\` | ${type} | ${description.replaceAll("|", "\\|")} |`,
  );
  const table =
    rows.length > 0 ? [["| Argument | Type | Meaning |", "|---|---|---|", ...rows].join("\n")] : [];
  return [
    `## ${tool.name}`,
    tool.description,
    ...(tool.details ? [tool.details] : []),
    ...table,
    `Example: \`${JSON.stringify(tool.example)}\``,
  ].join("\n\n");
}
