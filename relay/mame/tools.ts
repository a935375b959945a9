import { describeTool } from "../../worker/base/calls/describe.ts";
import type { CatalogTool } from "../../worker/base/protocol/catalog.ts";
import { debugTools } from "./live/debug/tools.ts";
import { inspectTools } from "./live/inspect/tools.ts";
import { liveTools } from "./live/tools.ts";
import { oneShotTools } from "./one-shot/tools.ts";

export const mameTools = [...oneShotTools, ...liveTools, ...debugTools, ...inspectTools];

export function describeMameTools(): CatalogTool[] {
  return mameTools.map((tool) => ({
    ...describeTool(tool),
    category: oneShotTools.includes(tool) ? "one-shot" : "live",
  }));
}
