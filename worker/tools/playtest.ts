import * as z from "zod";
import type { Answer } from "../calls/declare.ts";
import { CallError } from "../calls/errors.ts";
import { describeSpan } from "../machine/meanwhile.ts";
import { limits } from "../protocol/limits.ts";
import { type Playtest, playtests } from "../storage/records.ts";
import { encodePng } from "../video/png.ts";
import { type ConsoleTool, type MachineContext, machineOp, roomOp } from "./ops.ts";
import { pngOf, timeBudget } from "./running.ts";

const MAX_PICTURES = 6;

export const noteText = z.string().max(2000).describe("A remark, kept with the frame");

function store({ machine, timeline, batch }: MachineContext, playtest: Playtest): Playtest {
  playtests.put(batch, [timeline.run.id], playtest);
  batch.onCommit(() => {
    machine.playtest = playtest;
  });
  return playtest;
}

function report({ timeline }: MachineContext, playtest: Playtest | undefined, withPictures: boolean): Answer {
  if (!playtest) return { state: "none" };
  const { prompt, start, end, markSerial, remark } = playtest;
  const played = describeSpan(timeline.journal, start, end ?? timeline.journal.position);
  const pinned = timeline.marks.all.filter(({ serial }) => serial > markSerial);
  const pictured = withPictures ? pinned.slice(0, MAX_PICTURES) : [];
  return {
    state: end ? "done" : "open",
    prompt,
    framesPlayed: played.toFrame - (played.rewoundTo ?? played.fromFrame),
    played,
    notes: pinned.map(({ name, position, note }, index) => ({
      frame: position.frame,
      text: note,
      mark: name,
      image: index < pictured.length ? index : undefined,
    })),
    remark,
    images: withPictures
      ? [
          ...pictured.map(({ picture }) => ({ mimeType: "image/png", bytes: picture })),
          pngOf(timeline.picture()),
        ]
      : [],
  };
}

export const playtest: ConsoleTool = {
  name: "playtest",
  description: `Ask the person at the tab to try something, and hear what they found.
- open: show "prompt" and hand them the controls. Returns at once.
- wait: until they hand back, or the time budget ends ("state" is then still "open"; wait again). Returns what they played, their notes with frames, a picture for each of the first notes, and last the screen now.
- status: the same without waiting.
- note: pin "note" to the present frame.
- stop: take the controls back.`,
  example: { op: "open", prompt: "Is the first jump too hard?" },
  ops: {
    open: machineOp(
      { prompt: z.string().min(1).max(2000).describe("What to try") },
      (context, { prompt }) => {
        const { journal, marks } = context.timeline;
        store(context, { prompt, start: journal.position, markSerial: marks.lastSerial });
        return { state: "open", prompt };
      },
    ),
    status: machineOp(
      { screenshot: z.boolean().default(false).describe("Return the pictures") },
      (context, args) => report(context, context.machine.playtest, args.screenshot),
    ),
    wait: roomOp({ changes: false }, { timeBudget }, async ({ machines, call }, args) => {
      const { machine, ended } = await machines.until(
        ({ prompt }) => prompt === undefined,
        (args.timeBudget ?? limits.timeBudgetMs / 1000) * 1000,
      );
      const answer = await call("playtest", { op: "status", machine, screenshot: true });
      if (answer.state === "none")
        throw new CallError('No playtest was opened on this machine. Call op "open" first.', 409);
      return { ...answer, stopped: ended ? undefined : "timeBudget" };
    }),
    note: machineOp({ note: noteText.min(1) }, ({ timeline, batch, session }, { note }) => {
      const draft = {
        prefix: "note",
        position: timeline.journal.position,
        note,
        by: session,
        picture: encodePng(timeline.picture()),
      };
      return { mark: timeline.marks.add(batch, [draft])[0]?.name };
    }),
    stop: machineOp({ note: noteText.optional() }, (context, { note }) => {
      const { machine, timeline, batch } = context;
      if (!machine.playtest) throw new CallError("No playtest was opened on this machine.", 409);
      if (machine.playtest.end) return report(context, machine.playtest, false);
      machine.pause(batch);
      return report(
        context,
        store(context, { ...machine.playtest, end: timeline.journal.position, remark: note || undefined }),
        false,
      );
    }),
  },
};
