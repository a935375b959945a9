import { readFile } from "node:fs/promises";
import { CallError, unknownName } from "../../worker/calls/errors.ts";
import type { Catalog, CatalogTool } from "../../worker/protocol/catalog.ts";
import { describeMameTools, mameGuide, mameTools } from "../mame/tools.ts";

const CATEGORIES: Record<string, CatalogTool["category"][]> = {
  console: [undefined],
  mame: ["one-shot", "live"],
  "one-shot": ["one-shot"],
  live: ["live"],
};

export async function readCatalog(dist: URL, withMame = false): Promise<Catalog> {
  const catalog: Catalog = JSON.parse(await readFile(new URL("catalog.json", dist), "utf8"));
  return withMame
    ? { guide: `${catalog.guide}\n\n${mameGuide}`, tools: [...catalog.tools, ...describeMameTools()] }
    : catalog;
}

export function isMameTool(tool: string): boolean {
  return mameTools.some(({ name }) => name === tool);
}

export function mameIsOff(): CallError {
  return new CallError(
    "The MAME tools are off, as they can run any program. Start romtab with --mame to turn them on.",
    403,
  );
}

/** For clients that cap the number of tools. */
export function narrowCatalog(catalog: Catalog, category: string | undefined): Catalog {
  if (category === undefined) return catalog;
  const wanted = Object.hasOwn(CATEGORIES, category) ? CATEGORIES[category] : undefined;
  if (!wanted) throw unknownName("category of tools", category, Object.keys(CATEGORIES));
  const tools = catalog.tools.filter((tool) => wanted.includes(tool.category));
  if (tools.length === 0) throw mameIsOff();
  return { guide: category === "console" ? catalog.guide.replace(mameGuide, "").trim() : mameGuide, tools };
}
