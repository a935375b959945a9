import * as z from "zod";
import { paging } from "../base/calls/paging.ts";
import { timeBudget } from "../engine/calls/running.ts";
import { addNote, describePlaytest, openPlaytest, stopPlaytest } from "../features/playtest/playtest.ts";
import { waitForPlaytest } from "../workspace/playtest.ts";
import { noteText } from "./fields.ts";
import { type ConsoleTool, machineOp, workspaceOp } from "./ops.ts";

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
    open: machineOp({ prompt: z.string().min(1).max(2000) }, openPlaytest),
    status: machineOp(
      { screenshot: z.boolean().default(false).describe("Return the pictures"), ...paging },
      describePlaytest,
    ),
    wait: workspaceOp({ changes: false }, { timeBudget }, waitForPlaytest),
    note: machineOp({ note: noteText.min(1) }, addNote, { pins: true }),
    stop: machineOp({ note: noteText.optional() }, stopPlaytest),
  },
};
