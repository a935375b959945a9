import { platformById } from "../../platforms/index.ts";
import type { Emulator } from "../emulator/emulator.ts";
import { EMPTY_HEAD } from "../journal/journal.ts";
import { heads, type Run } from "../storage/records.ts";
import { Timeline } from "./timeline.ts";

/** Opens a run where it was left. One that was last opened on another version of its core is checked first. */
export async function openTimeline(run: Run, boot: () => Promise<Emulator>): Promise<Timeline> {
  const head = await heads.get(run.id);
  const lastOpenedOn = head?.replayCheck?.coreVersion ?? run.coreVersion;
  if (lastOpenedOn === platformById(run.platform).core.version) return Timeline.open(run, await boot());
  const { openAndCheck } = await import("./check-replay.ts");
  return openAndCheck(run, (head ?? EMPTY_HEAD).position, boot);
}
