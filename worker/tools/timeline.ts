import { exactlyOne, integer } from "../base/calls/fields.ts";
import { pageOf, paging } from "../base/calls/paging.ts";
import { CallError } from "../base/errors.ts";
import { limits } from "../base/limits.ts";
import type { MachineContext } from "../engine/calls/context.ts";
import { screenshot, timeBudget } from "../engine/calls/running.ts";
import type { Journal, Position } from "../engine/journal/journal.ts";
import { discard } from "../engine/storage/bin.ts";
import type { Mark } from "../engine/storage/records.ts";
import { arrivalAt } from "../engine/timeline/held-buttons.ts";
import { otherRomNotes } from "../engine/timeline/other-rom.ts";
import { Stepper } from "../engine/timeline/stepper.ts";
import { screenHash } from "../formats/pictures/picture.ts";
import { pngOf } from "../formats/pictures/png.ts";
import { type ConsoleTool, machineOp } from "./ops.ts";
import { pinningOp, placeToPin } from "./pinning.ts";
import { noteText } from "./playtest.ts";
import { frameNumber, reviewOps } from "./timeline-review.ts";
import { markName, transferOps } from "./timeline-transfer.ts";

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
  const [first, last] = [
    journal.positionAt(branch, frame),
    frame === end.frame ? end : journal.positionAt(branch, frame + 1),
  ];
  // An instruction comes after all the events of its frame.
  if (index === undefined) return instruction ? { ...last, frame } : arrivalAt(journal, branch, frame);
  if (index < first.index || index > last.index)
    throw new CallError(`At frame ${frame} "index" is from ${first.index} to ${last.index}.`);
  return { branch, frame, index };
}

function discardMark(context: MachineContext, mark: Mark): string {
  const { game, id: run } = context.timeline.run;
  return discard(context, game, { kind: "mark", run, mark }, mark.by);
}

export const timeline: ConsoleTool = {
  name: "timeline",
  description: `The machine's history. Every frame played can be reached again; acting in the past starts a branch and keeps the old one.
- status: the position, the branch's end, and the marks.
- seek: go to a "frame" (before the pokes and presses made at it), a "mark", or with "branch" alone its very end.
- mark: name the present position, with a "note". unmark removes one.
- branches: where each forks and ends.
- chart: "expressions" over a span, as a plot and a list of changes.
- clip: a span as a contact sheet, or as a GIF or a WebM with sound, to "path".
- export: the run as a small file with no ROM, unless "includeRom".
- link: a URL that opens at this frame or "mark"; a run too long for one becomes a file.
- import: replay a run file, a "link", or an FCEUX .fm2 or BizHawk .bk2 movie on a new machine. "rom" gives another build of its game.
chart and clip replay the span, and leave the machine where it is.`,
  example: { op: "seek", frame: 120, screenshot: true },
  defaultOp: "status",
  ops: {
    status: machineOp(paging, ({ timeline: { journal, marks, run } }, args) => {
      const notes = otherRomNotes(run);
      const { branch, index } = journal.position;
      const { items, position } = pageOf(
        marks.all.map(({ name, note, position }) => ({
          name,
          frame: position.frame,
          branch: position.branch,
          note,
        })),
        args,
      );
      return {
        branch,
        index,
        endFrame: journal.endOf(branch).frame,
        branches: journal.head.branches.length,
        ...position,
        marks: items,
        notes: notes.length > 0 ? notes : undefined,
      };
    }),
    seek: machineOp(
      {
        frame: frameNumber.optional(),
        mark: markName.optional(),
        branch: integer(0, 2 ** 31)
          .optional()
          .describe("Default: the present one"),
        index: integer(0, 2 ** 31)
          .optional()
          .describe("Events since power-on, to stand between those of a frame"),
        instruction: integer(0, 2 ** 31)
          .optional()
          .describe("To stand inside the next frame"),
        screenshot,
        timeBudget,
      },
      async ({ machine, timeline, batch, control }, args) => {
        if (args.branch === undefined || args.mark !== undefined)
          exactlyOne(
            args,
            args.mark === undefined ? ["frame", "mark"] : ["frame", "mark", "branch", "index"],
          );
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
        const notes = [
          ...(isShortOfEnd
            ? [
                `This is before the pokes and presses made at this frame. Seek with only "branch": ${target.branch} to stand after them.`,
              ]
            : []),
          ...otherRomNotes(timeline.run),
        ];
        return {
          branch: target.branch,
          endFrame,
          note: mark?.note || undefined,
          held: held.flat().length > 0 ? held : undefined,
          notes: notes.length > 0 ? notes : undefined,
          stopped: stepper.stopped,
          screenHash: screenHash(picture),
          images: args.screenshot ? [pngOf(picture)] : [],
        };
      },
    ),
    mark: pinningOp({ name: markName.optional(), note: noteText.default("") }, (context, { name, note }) => {
      const { timeline, batch, session } = context;
      const { position, picture } = placeToPin(context);
      const replaced = timeline.marks.all.find((other) => other.name === name);
      const undo = replaced && discardMark(context, replaced);
      const [mark] = timeline.marks.add(batch, [{ name, note, position, by: session, picture }]);
      return { frame: position.frame, mark: mark?.name, branch: position.branch, undo };
    }),
    unmark: machineOp({ mark: markName }, (context, { mark }) => {
      const { marks } = context.timeline;
      const undo = discardMark(context, marks.named(mark));
      marks.remove(context.batch, mark);
      return { removed: mark, undo };
    }),
    branches: machineOp(paging, ({ timeline: { journal } }, args) => {
      const all = journal.head.branches.map(({ parent, start, end }, branch) => ({
        branch,
        parent,
        fromFrame: start.frame,
        endFrame: end.frame,
      }));
      const { items, position } = pageOf(all, args);
      return { branch: journal.position.branch, ...position, branches: items };
    }),
    ...reviewOps,
    ...transferOps,
  },
};
