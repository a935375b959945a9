/** What the build generates from the tool declarations, as `dist/catalog.json`, for the relay to serve. */
export interface Catalog {
  /** Markdown for agents. It says nothing of how to call, which differs between MCP and plain HTTP. */
  guide: string;
  tools: CatalogTool[];
}

type Json = string | number | boolean | null | Json[] | JsonSchema;
export type JsonSchema = { [keyword: string]: Json };

export interface CatalogTool {
  name: string;
  description: string;
  details?: string | undefined;
  inputSchema: { type: "object"; properties: Record<string, JsonSchema>; required?: string[] };
  /** Only a MAME tool has a category. */
  category?: "one-shot" | "live";
  /** Arguments of a typical call. */
  example: Record<string, unknown>;
}
