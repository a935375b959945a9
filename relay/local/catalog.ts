import { readFile } from "node:fs/promises";
import type { Catalog } from "../../worker/base/protocol/catalog.ts";
import { mameGuide } from "../server/mcp/categories.ts";
import { describeMameTools, mameTools } from "./mame/tools.ts";

export async function readCatalog(dist: URL, withMame = false): Promise<Catalog> {
  const catalog: Catalog = JSON.parse(await readFile(new URL("catalog.json", dist), "utf8"));
  return withMame
    ? { guide: `${catalog.guide}\n\n${mameGuide}`, tools: [...catalog.tools, ...describeMameTools()] }
    : catalog;
}

export function isMameTool(tool: string): boolean {
  return mameTools.some(({ name }) => name === tool);
}
