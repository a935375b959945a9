import { CallError, unknownName } from "../../../worker/base/errors.ts";
import type { Catalog, CatalogTool } from "../../../worker/base/protocol/catalog.ts";

const CATEGORIES: Record<string, CatalogTool["category"][]> = {
  console: [undefined],
  mame: ["one-shot", "live"],
  "one-shot": ["one-shot"],
  live: ["live"],
};

export const mameGuide = `MAME: mame_launch starts an arcade machine that stays up for the other mame_ tools; give "paused" to start from a known point. The tools without that prefix each run a MAME of their own and end it. config_check says what is missing.`;

export function mameIsOff(): CallError {
  return new CallError(
    "The MAME tools are off, as they can run any program. Start romtab with --mame to turn them on.",
    403,
  );
}

/** Narrows the catalog to one category, for clients that cap the number of tools. */
export function narrowCatalog(catalog: Catalog, category: string | undefined): Catalog {
  if (category === undefined) return catalog;
  const wanted = Object.hasOwn(CATEGORIES, category) ? CATEGORIES[category] : undefined;
  if (!wanted) throw unknownName("category of tools", category, Object.keys(CATEGORIES));
  const tools = catalog.tools.filter((tool) => wanted.includes(tool.category));
  if (tools.length === 0) throw mameIsOff();
  return { guide: category === "console" ? catalog.guide.replace(mameGuide, "").trim() : mameGuide, tools };
}
