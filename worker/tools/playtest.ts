import * as z from "zod";
import type { Answer } from "../base/calls/declare.ts";
import { type PageRequest, pageOf, paging } from "../base/calls/paging.ts";
import { CallError } from "../base/errors.ts";
import { limits } from "../base/limits.ts";
import { PERSON_SESSION } from "../base/protocol/wire.ts";
import type { MachineContext } from "../engine/calls/context.ts";
import { timeBudget } from "../engine/calls/running.ts";
import { describeSpan } from "../engine/machine/session-positions.ts";
import { discard } from "../engine/storage/bin.ts";
import { machines as machineRecords, type Playtest, playtests } from "../engine/storage/records.ts";
import { pngOf } from "../formats/pictures/png.ts";
import { type ConsoleTool, machineOp, workspaceOp } from "./ops.ts";
import { pinningOp, placeToPin } from "./pinning.ts";

const MAX_PICTURES = 6;
/** Left free in a report, for the `meanwhile` that comes with it. */
const MEANWHILE_CHARACTERS = 1000;

export const noteText = z.string().max(2000).describe("Kept with the frame");

function store({ machine, timeline, batch }: MachineContext, playtest: Playtest): Playtest {
  playtests.put(batch, [timeline.run.id], playtest);
  batch.onCommit(() => {
    machine.playtest = playtest;
  });
  return playtest;
}

function report(
  { timeline }: MachineContext,
  playtest: Playtest | undefined,
  args: { screenshot?: boolean } & Partial<PageRequest>,
): Answer {
  if (!playtest) return { state: "none" };
  const { prompt, start, end, markSerial, remark } = playtest;
  const played = describeSpan(timeline.journal, start, end ?? timeline.journal.position);
  const notes = timeline.marks.all
    .filter(({ serial }) => serial > markSerial)
    .map(({ name, position, note, by }) => ({
      frame: position.frame,
      text: note,
      mark: name,
      byAgent: by !== PERSON_SESSION || undefined,
    }));
  const summary = {
    state: end ? "done" : "open",
    prompt,
    framesPlayed: played.toFrame - (played.rewoundTo ?? played.fromFrame),
    played,
    remark,
  };
  const { items, position } = pageOf(
    notes,
    { skip: 0, ...args },
    JSON.stringify(summary).length + MEANWHILE_CHARACTERS,
  );
  const pictured = args.screenshot ? items.slice(0, MAX_PICTURES) : [];
  const pictures = pictured.map(({ mark }) => ({
    mimeType: "image/png",
    bytes: timeline.marks.named(mark).picture,
  }));
  return {
    ...summary,
    ...position,
    notes: items.map((note, index) => ({ ...note, image: index < pictured.length ? index : undefined })),
    images: args.screenshot ? [...pictures, pngOf(timeline.picture())] : [],
  };
}

export const playtest: ConsoleTool = {
  name: "playtest",
  description: `Ask the person at the tab to try something.
- open: show "prompt" and hand them the controls. Returns at once.
- wait: until they hand back, or the time budget ends ("state" is then still "open"; wait again). Returns what they played, their notes with frames, a picture for each of the first notes, and last the screen now.
- status: the same without waiting, and pages through the notes.
- note: pin "note" to the present frame.
- stop: take the controls back.`,
  example: { op: "open", prompt: "Is the first jump too hard?" },
  ops: {
    open: machineOp({ prompt: z.string().min(1).max(2000) }, (context, { prompt }) => {
      const { timeline } = context;
      const { journal, marks } = timeline;
      // What the agent left down would play against the person.
      timeline.buttons.releaseSet();
      const { playtest } = context.machine;
      const { game, id: run } = timeline.run;
      // Its notes are marks, which stay. A link may ask again, so this replaces nothing of anyone's.
      const undo =
        playtest?.remark && discard(context, game, { kind: "playtest", run, playtest }, context.session);
      store(context, { prompt, start: journal.position, markSerial: marks.lastSerial });
      return { state: "open", prompt, undo };
    }),
    status: machineOp(
      { screenshot: z.boolean().default(false).describe("Return the pictures"), ...paging },
      (context, args) => report(context, context.machine.playtest, args),
    ),
    wait: workspaceOp({ changes: false }, { timeBudget }, async ({ machines, call }, args) => {
      const { machine, ended } = await machines.until(
        ({ prompt }) => prompt === undefined,
        (args.timeBudget ?? limits.timeBudgetMs / 1000) * 1000,
      );
      // Before the call below, which would use up the session's `meanwhile`.
      const record = await machineRecords.get(machine);
      if (record && !(await playtests.get(record.run)))
        throw new CallError('No playtest was opened on this machine. Call op "open" first.', 409);
      const answer = await call("playtest", { op: "status", machine, screenshot: true });
      return { ...answer, stopped: ended || answer.state === "done" ? undefined : "timeBudget" };
    }),
    note: pinningOp({ note: noteText.min(1) }, (context, { note }) => {
      const { timeline, batch, session } = context;
      const draft = { ...placeToPin(context), prefix: "note", note, by: session };
      return { frame: draft.position.frame, mark: timeline.marks.add(batch, [draft])[0]?.name };
    }),
    stop: machineOp({ note: noteText.optional() }, (context, { note }) => {
      const { machine, timeline, batch } = context;
      if (!machine.playtest) throw new CallError("No playtest was opened on this machine.", 409);
      if (machine.playtest.end) return report(context, machine.playtest, {});
      machine.pause(batch);
      return report(
        context,
        store(context, { ...machine.playtest, end: timeline.journal.position, remark: note || undefined }),
        {},
      );
    }),
  },
};
