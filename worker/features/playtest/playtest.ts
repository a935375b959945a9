/** A playtest: an agent asks the person to try something, and reads what they played and noted. */

import { type PageRequest, pageOf } from "../../base/calls/paging.ts";
import { CallError } from "../../base/errors.ts";
import { PERSON_SESSION } from "../../base/protocol/wire.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { describeSpan } from "../../engine/machine/session-positions.ts";
import { discard } from "../../engine/storage/bin.ts";
import { type Playtest, playtests } from "../../engine/storage/records.ts";
import { pngOf } from "../../formats/pictures/png.ts";
import { placeToPin } from "../timeline/marks.ts";

const MAX_PICTURES = 6;
/** The characters that a report leaves free for the `meanwhile` that comes with it. */
const MEANWHILE_CHARACTERS = 1000;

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
) {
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

export function openPlaytest(context: MachineContext, { prompt }: { prompt: string }) {
  const { timeline } = context;
  const { journal, marks } = timeline;
  // Buttons that the agent left held would get in the person's way.
  timeline.buttons.releaseSet();
  const { playtest } = context.machine;
  const { game, id: run } = timeline.run;
  // The old playtest's notes are marks, which stay. It is binned as the caller's own, so that a link may ask again.
  const undo =
    playtest?.remark && discard(context, game, { kind: "playtest", run, playtest }, context.session);
  store(context, { prompt, start: journal.position, markSerial: marks.lastSerial });
  return { state: "open", prompt, undo };
}

export function describePlaytest(context: MachineContext, args: PageRequest & { screenshot: boolean }) {
  return report(context, context.machine.playtest, args);
}

export function addNote(context: MachineContext, { note }: { note: string }) {
  const { timeline, batch, session } = context;
  const pinned = { ...placeToPin(context), prefix: "note", note, by: session };
  return { frame: pinned.position.frame, mark: timeline.marks.add(batch, [pinned])[0]?.name };
}

export function stopPlaytest(context: MachineContext, { note }: { note?: string }) {
  const { machine, timeline, batch } = context;
  if (!machine.playtest) throw new CallError("No playtest was opened on this machine.", 409);
  if (machine.playtest.end) return report(context, machine.playtest, {});
  machine.pause(batch);
  const ended = { ...machine.playtest, end: timeline.journal.position, remark: note || undefined };
  return report(context, store(context, ended), {});
}
