import type { MameTool } from "../tool.ts";
import { sendInput } from "./input.ts";
import { machineTools } from "./machine-tools.ts";
import { runUntil } from "./run-until.ts";
import { screenshot } from "./screenshot.ts";
import { search } from "./search.ts";
import { sessionTools } from "./session-tools.ts";
import { stateTools } from "./state-tools.ts";
import { captureGameTick } from "./ticks/capture.ts";
import { driveToGameplay } from "./ticks/drive.ts";

export const liveTools: MameTool[] = [
  ...sessionTools,
  ...machineTools,
  sendInput,
  ...stateTools,
  captureGameTick,
  driveToGameplay,
  screenshot,
  search,
  runUntil,
];
