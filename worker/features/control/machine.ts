/** Describes and resets the machine itself. */

import { notesIfAny } from "../../base/calls/notes.ts";
import { type PageRequest, pageAs } from "../../base/calls/paging.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { resetOf } from "../../engine/emulator/perform.ts";
import { otherRomNotes } from "../../engine/timeline/other-rom.ts";
import { reportOnReplay } from "../../engine/timeline/replay-verdict.ts";
import { warnOfOtherSave } from "../states/battery-save.ts";

const MAX_CHOICES = 16;

export function describeMachine({ machine, timeline }: MachineContext) {
  const { platform, core, title, sha1, game } = timeline.run;
  const { branch, index, instruction = 0 } = timeline.journal.position;
  const { running, hit } = machine.status;
  return {
    platform,
    core,
    coreVersion: timeline.emulator.platform.core.version,
    title,
    sha1,
    game,
    running,
    position: { branch, index, instruction },
    endFrame: timeline.journal.endOf(branch).frame,
    hit,
    fps: timeline.emulator.fps,
    held: timeline.held,
    replayCheck: reportOnReplay(timeline),
    notes: notesIfAny(otherRomNotes(timeline.run)),
  };
}

export async function reset({ timeline }: MachineContext, { hard }: { hard: boolean }) {
  timeline.apply(resetOf(timeline.emulator, hard));
  return { reset: hard ? "hard" : "soft", ...(await warnOfOtherSave(timeline)) };
}

export function listCoreOptions({ timeline }: MachineContext, args: PageRequest) {
  const all = [...timeline.emulator.core.environment.options].map(([name, { value, choices }]) => ({
    name,
    value,
    choices:
      choices.length > MAX_CHOICES
        ? [...choices.slice(0, MAX_CHOICES), `… ${choices.length} in all`]
        : choices,
  }));
  return pageAs("options", all, args);
}
