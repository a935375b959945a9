/** Asks where some bytes came from. The answer stays while the person follows its links to other panels. */
import { signal } from "@preact/signals";
import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import { messageOf } from "../../../worker/base/errors.ts";
import type { origin } from "../../../worker/features/origin/origin.ts";
import type { PixelPart } from "../../../worker/platforms/contract/data-paths.ts";
import { pause } from "../../actions/commands.ts";
import { plainError } from "../../actions/wording.ts";
import { callOn, LONG_BUDGET } from "../../tab/person.ts";
import { openPanel } from "../../tab/view.ts";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

export type Traced = ResultOf<typeof origin>;

/** A pixel of the screen, or bytes of memory. */
type Subject =
  | { at: [x: number, y: number] }
  | (Partial<Pick<PixelPart, "part" | "format" | "length">> &
      ({ region: string; offset: number } | { address: string }));

export interface Question {
  title: string;
  subjects: Subject[];
  /** What the person should know in order to read the answer rightly. */
  caveat?: string | undefined;
}

export interface Inquiry extends Question {
  run: string;
  panel: string;
  frame: number;
  answers: { subject: Subject; traced: Traced }[];
  state: "tracing" | "done" | "cancelled";
  error?: string;
}

export const inquiry = signal<Inquiry | undefined>(undefined);

let running: AbortController | undefined;

export function cancelInquiry(): void {
  running?.abort();
  if (inquiry.value?.state === "tracing") inquiry.value = { ...inquiry.value, state: "cancelled" };
}

export function closeInquiry(): void {
  running?.abort();
  inquiry.value = undefined;
}

function argumentsOf(subject: Subject) {
  if ("at" in subject) return subject;
  const { part: _, format: __, ...place } = subject;
  return place;
}

/** It pauses the game, so that all the parts of the answer are about the frame that is on the screen. */
export async function askOrigin(machine: MachineHandle, question: Question): Promise<void> {
  running?.abort();
  running = new AbortController();
  const { signal } = running;
  if (machine.isRunning) await pause(machine);
  let state: Inquiry = {
    ...question,
    run: machine.run.id,
    panel: openPanel.value,
    frame: machine.status.value.frame,
    answers: [],
    state: "tracing",
  };
  const update = (changes: Partial<Inquiry>) => {
    state = { ...state, ...changes };
    if (!signal.aborted) inquiry.value = state;
  };
  update({});
  try {
    for (const subject of question.subjects) {
      if (signal.aborted) return;
      if (machine.isRunning || machine.status.value.frame !== state.frame)
        throw new Error("The game moved on before all of it was traced.");
      const args = { op: "origin", ...argumentsOf(subject), timeBudget: LONG_BUDGET };
      const traced = await callOn<Traced>(machine, "watch", args, { signal });
      update({ answers: [...state.answers, { subject, traced }] });
    }
    update({ state: "done" });
  } catch (error) {
    update({ state: "done", error: plainError(messageOf(error)) });
  }
}
