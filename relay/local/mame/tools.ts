import { describeTool } from "../../../worker/base/calls/describe.ts";
import type { CatalogTool } from "../../../worker/base/protocol/catalog.ts";
import type { MameTool } from "./declare/tool.ts";
import { debugTools } from "./live/debug/tools.ts";
import { sendInput } from "./live/input.ts";
import { inspect } from "./live/inspect/tools.ts";
import { machineTools } from "./live/machine-tools.ts";
import { runUntil } from "./live/run-until.ts";
import { screenshot } from "./live/screenshot.ts";
import { search } from "./live/search.ts";
import { sessionTools } from "./live/session-tools.ts";
import { stateTools } from "./live/state-tools.ts";
import { captureGameTick } from "./live/ticks/capture.ts";
import { driveToGameplay } from "./live/ticks/drive.ts";
import { traceCchipSuperman } from "./one-shot/cchip.ts";
import { auditRomset, configCheck, getIoports, ping } from "./one-shot/checks.ts";
import { captureLeafIo } from "./one-shot/leaf.ts";
import { runLuaInline, runLuaScript } from "./one-shot/scripts.ts";
import { traceMemoryAccess } from "./one-shot/trace.ts";

/** Each starts a MAME of its own, if it needs one, and returns when that has ended. */
const oneShotTools: MameTool[] = [
  ping,
  configCheck,
  auditRomset,
  getIoports,
  runLuaScript,
  runLuaInline,
  traceMemoryAccess,
  traceCchipSuperman,
  captureLeafIo,
];

export const mameTools: MameTool[] = [
  ...oneShotTools,
  ...sessionTools,
  ...machineTools,
  sendInput,
  ...stateTools,
  captureGameTick,
  driveToGameplay,
  screenshot,
  search,
  runUntil,
  ...debugTools,
  inspect,
];

export function describeMameTools(): CatalogTool[] {
  return mameTools.map((tool) => ({
    ...describeTool(tool),
    category: oneShotTools.includes(tool) ? "one-shot" : "live",
  }));
}
