/** Shows where a machine is in its history, and moves it there. */

import { exactlyOne } from "../../base/calls/fields.ts";
import { notesIfAny } from "../../base/calls/notes.ts";
import { type PageRequest, pageAs } from "../../base/calls/paging.ts";
import { CallError } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { Stepper } from "../../engine/emulator/stepper.ts";
import type { Journal, Position } from "../../engine/journal/journal.ts";
import { arrivalAt } from "../../engine/timeline/held-buttons.ts";
import { otherRomNotes } from "../../engine/timeline/other-rom.ts";
import { reportOnReplay } from "../../engine/timeline/replay-verdict.ts";
import { screenHash } from "../../formats/pictures/picture.ts";
import { pngOf } from "../../formats/pictures/png.ts";

function positionOf(
  journal: Journal,
  { frame, branch = journal.position.branch, index, instruction }: Partial<Position>,
): Position {
  const { length } = journal.head.branches;
  if (branch >= length)
    throw new CallError(`There is no branch ${branch}. This run has branches 0 to ${length - 1}.`, 404);
  const end = journal.endOf(branch);
  if (frame === undefined) return end;
  if (frame > end.frame)
    throw new CallError(`Branch ${branch} ends at frame ${end.frame}. To go further, seek there and step.`);
  const first = journal.positionAt(branch, frame);
  const last = frame === end.frame ? end : journal.positionAt(branch, frame + 1);
  // An instruction comes after all the events of its frame.
  if (index === undefined) return instruction ? { ...last, frame } : arrivalAt(journal, branch, frame);
  if (index < first.index || index > last.index)
    throw new CallError(`At frame ${frame} "index" is from ${first.index} to ${last.index}.`);
  return { branch, frame, index };
}

export function describeTimeline({ timeline }: MachineContext, args: PageRequest) {
  const { journal, marks, run } = timeline;
  const { branch, index } = journal.position;
  const all = marks.all.map(({ name, note, position: { frame, branch } }) => ({ name, frame, branch, note }));
  return {
    branch,
    index,
    endFrame: journal.endOf(branch).frame,
    branches: journal.head.branches.length,
    ...pageAs("marks", all, args),
    replayCheck: reportOnReplay(timeline),
    notes: notesIfAny(otherRomNotes(run)),
  };
}

export function listBranches({ timeline: { journal } }: MachineContext, args: PageRequest) {
  const all = journal.head.branches.map(({ parent, start, end }, branch) => ({
    branch,
    parent,
    fromFrame: start.frame,
    endFrame: end.frame,
  }));
  return { branch: journal.position.branch, ...pageAs("branches", all, args) };
}

export async function seek(
  { machine, timeline, batch, control }: MachineContext,
  args: Partial<Position> & { mark?: string; screenshot: boolean; timeBudget?: number },
) {
  if (args.branch === undefined || args.mark !== undefined)
    exactlyOne(args, args.mark === undefined ? ["frame", "mark"] : ["frame", "mark", "branch", "index"]);
  const mark = args.mark === undefined ? undefined : timeline.marks.named(args.mark);
  const locate = () =>
    mark?.position ?? {
      ...positionOf(timeline.journal, args),
      instruction: args.instruction || undefined,
    };
  // A bad target must not stop play, and a pause can move the branch's end, by letting go of buttons.
  locate();
  machine.pause(batch);
  const target = locate();
  const replay = await timeline.replayTo(target);
  const stepper = new Stepper(
    replay,
    control,
    Math.min(replay.frames, limits.framesPerCall),
    args.timeBudget,
  );
  if ((await stepper.run(replay.frames)) === "done") replay.finish();
  const picture = timeline.picture();
  const { journal, held } = timeline;
  const endFrame = journal.endOf(target.branch).frame;
  const isShortOfEnd =
    args.frame === endFrame && args.index === undefined && !stepper.stopped && !journal.isAtEnd;
  const notes = notesIfAny([
    isShortOfEnd &&
      `This is before the pokes and presses made at this frame. Seek with only "branch": ${target.branch} to stand after them.`,
    ...otherRomNotes(timeline.run),
  ]);
  return {
    branch: target.branch,
    endFrame,
    note: mark?.note || undefined,
    held: held.flat().length > 0 ? held : undefined,
    replayCheck: reportOnReplay(timeline),
    notes,
    stopped: stepper.stopped,
    screenHash: screenHash(picture),
    images: args.screenshot ? [pngOf(picture)] : [],
  };
}
