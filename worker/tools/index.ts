import { unknownName } from "../base/errors.ts";
import { audio } from "./audio.ts";
import { breakpoint } from "./breakpoint.ts";
import { build } from "./build.ts";
import { cheats } from "./cheats.ts";
import { cpu } from "./cpu.ts";
import { disasm } from "./disasm.ts";
import { explore } from "./explore.ts";
import { frame } from "./frame.ts";
import { graphics } from "./graphics.ts";
import { helpOn } from "./help.ts";
import { host } from "./host.ts";
import { input } from "./input.ts";
import { library } from "./library.ts";
import { loadMedia } from "./load-media.ts";
import { memory } from "./memory.ts";
import type { ConsoleTool } from "./ops.ts";
import { platform } from "./platform.ts";
import { playtest } from "./playtest.ts";
import { regression } from "./regression.ts";
import { romPatch } from "./rom-patch.ts";
import { runUntil } from "./run-until.ts";
import { script } from "./script.ts";
import { state } from "./state.ts";
import { symbols } from "./symbols.ts";
import { timeline } from "./timeline.ts";
import { watch } from "./watch.ts";

const explained: ConsoleTool[] = [
  loadMedia,
  host,
  frame,
  input,
  memory,
  state,
  runUntil,
  library,
  platform,
  playtest,
  timeline,
  script,
  regression,
  explore,
  cpu,
  breakpoint,
  watch,
  disasm,
  symbols,
  graphics,
  audio,
  cheats,
  romPatch,
  build,
];

export const tools = [...explained, helpOn(explained)];

export function toolByName(name: string): ConsoleTool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  const names = tools.map((known) => known.name);
  throw unknownName("tool", name, names, 404);
}
