import { describeTool } from "../../worker/calls/describe.ts";
import type { CatalogTool } from "../../worker/protocol/catalog.ts";
import { debugTools } from "./live/debug/tools.ts";
import { inspectTools } from "./live/inspect/tools.ts";
import { liveTools } from "./live/tools.ts";
import { oneShotTools } from "./one-shot/tools.ts";

export const mameTools = [...oneShotTools, ...liveTools, ...debugTools, ...inspectTools];

export const mameGuide = `MAME: mame_launch starts an arcade machine that stays up for the other mame_ tools; give "paused" to start from a known point. The tools without that prefix each run a MAME of their own and end it. config_check says what is missing.`;

export function describeMameTools(): CatalogTool[] {
  return mameTools.map((tool) => ({
    ...describeTool(tool),
    category: oneShotTools.includes(tool) ? "one-shot" : "live",
  }));
}
