import type { MameTool } from "../declare/tool.ts";
import { traceCchipSuperman } from "./cchip.ts";
import { auditRomset, configCheck, getIoports, ping } from "./checks.ts";
import { captureLeafIo } from "./leaf.ts";
import { runLuaInline, runLuaScript } from "./scripts.ts";
import { traceMemoryAccess } from "./trace.ts";

/** Each starts a MAME of its own, if it needs one, and returns when that has ended. */
export const oneShotTools: MameTool[] = [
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
