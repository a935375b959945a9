/** Takes a run out of the library, as a file or a link. */

import { limits } from "../../base/limits.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { wayTo, wholeRun } from "../../engine/timeline/files/record-run.ts";
import { replayLink } from "../../engine/timeline/files/replay-link.ts";
import { encodeRun } from "../../engine/timeline/files/run-file.ts";
import type { Recording } from "../../engine/timeline/recording.ts";
import { encodePng } from "../../formats/pictures/png.ts";

function recordingOf({ timeline }: MachineContext, mark: string | undefined, isWhole: boolean): Recording {
  const marked = mark === undefined ? undefined : timeline.marks.named(mark);
  const recording =
    isWhole && !marked ? wholeRun(timeline) : wayTo(timeline, marked?.position ?? timeline.journal.position);
  return { ...recording, picture: marked?.picture ?? encodePng(timeline.picture()) };
}

export function exportRun(
  context: MachineContext,
  args: { path?: string; mark?: string; includeRom: boolean },
) {
  const { run, emulator } = context.timeline;
  const rom = args.includeRom ? { name: `${run.title}.${run.extension}`, bytes: emulator.rom } : undefined;
  return context.files.deliver(args.path, encodeRun({ ...recordingOf(context, args.mark, true), rom }));
}

export async function linkToRun(
  context: MachineContext,
  args: { path?: string; mark?: string; site?: string },
) {
  const recording = recordingOf(context, args.mark, false);
  const link = replayLink(args.site ?? context.site, recording);
  if (link.length <= limits.linkCharacters) return { link };
  const notes = [
    `The run would make a link of ${link.length} characters, too long to send, so it is a file.`,
  ];
  return { link: null, notes, ...(await context.files.deliver(args.path, encodeRun(recording))) };
}
