/** The analysed program of a machine's game, which is made again only when its ROM, log or symbols change. */

import type { MachineContext } from "../../engine/calls/context.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { codeLogOf, type UpdatedLog } from "../code-log/code-log.ts";
import { workingCopyOf } from "../code-log/stored-log.ts";
import { analyse } from "./analyse.ts";
import type { Program } from "./program.ts";

interface AnalysedProgram extends UpdatedLog {
  program: Program;
}

const lastMade = new WeakMap<Timeline, { sources: unknown[]; program: Program }>();

/** It first brings the log up to date. `bytes` is the working copy by default. */
export async function programOf(
  context: Pick<MachineContext, "timeline" | "control">,
  bytes?: Uint8Array,
  timeBudget?: number,
): Promise<AnalysedProgram> {
  const { timeline, control } = context;
  const rom = bytes ?? (await workingCopyOf(timeline));
  const updated = await codeLogOf(context, { bytes: rom, timeBudget });
  const { log } = updated;
  const symbols = timeline.symbols.files;
  // The log is another object whenever the ROM differs.
  const sources = [log, ...symbols];
  const known = lastMade.get(timeline);
  if (known?.sources.length === sources.length && known.sources.every((source, at) => source === sources[at]))
    return { ...updated, program: known.program };
  lastMade.delete(timeline);
  const program = await analyse({ rom, platform: timeline.emulator.platform, log, symbols, control });
  lastMade.set(timeline, { sources, program });
  return { ...updated, program };
}
