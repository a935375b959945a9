/** What the toolbar's buttons and the keyboard's shortcuts both do. */
import { signal } from "@preact/signals";
import { PERSON_SESSION } from "../../worker/base/protocol/wire.ts";
import { focus, slots } from "../tab/focus.ts";
import { callOn } from "../tab/person.ts";
import { view } from "../tab/view.ts";
import { say } from "../ui/toasts.tsx";
import type { Slot } from "../workspace/machine-handle.ts";
import { sayDone, type Undoable } from "./undo.ts";
import { withNotes } from "./wording.ts";

export const SPEEDS = { normal: 1, fast: 4, slow: 0.25, rewind: -2 };
export const STATE_SLOTS = [1, 2, 3, 4];

export const speed = signal(SPEEDS.normal);
export const stateSlot = signal(1);

export const slotName = (number: number) => `slot ${number}`;

/** Ends an agent's call early, with the frames that it has run. */
export async function play(slot: Slot): Promise<void> {
  slot.fault.value = undefined;
  slot.yieldToPerson();
  // Both at once: a pause asked for while a parked machine wakes must come after the resume.
  await Promise.all([
    slot.use((service) => service.setSpeed(speed.value)),
    callOn(slot, "host", { op: "resume" }),
  ]);
  slot.driver.value = PERSON_SESSION;
}

export function putOnStage(machine: string): void {
  focus(machine);
  view.value = "play";
}

/** Puts a machine on the stage, and plays it unless it is a replay. */
export async function turnTo(machine: string): Promise<void> {
  putOnStage(machine);
  const slot = slots.peek().find(({ name }) => name === machine);
  if (slot && !slot.run.isReplay) await play(slot);
}

export async function pause(slot: Slot): Promise<void> {
  slot.yieldToPerson();
  await callOn(slot, "host", { op: "pause" });
}

export function togglePlay(slot: Slot): Promise<void> {
  return slot.isRunning ? pause(slot) : play(slot);
}

export async function advance(slot: Slot): Promise<void> {
  await pause(slot);
  await callOn(slot, "frame", { op: "step" });
}

export function toggleSpeed(slot: Slot, wanted: number): void {
  speed.value = speed.value === wanted ? SPEEDS.normal : wanted;
  slot.tell((service) => service.setSpeed(speed.value));
}

/** Runs backwards until the function that it returns is called. */
export function rewind(slot: Slot): () => Promise<void> {
  const [before, wasRunning] = [speed.value, slot.isRunning];
  speed.value = SPEEDS.rewind;
  const started = play(slot);
  return async () => {
    await started;
    if (!wasRunning) await pause(slot);
    speed.value = before;
    slot.tell((service) => service.setSpeed(before));
  };
}

export async function saveState(slot: Slot, name = slotName(stateSlot.value)): Promise<void> {
  const saved = await callOn<Undoable>(slot, "state", { op: "save", name });
  sayDone(saved.undo === undefined ? `Saved ${name}.` : `Saved over ${name}.`, saved, {
    topic: `state ${name}`,
  });
}

export async function loadState(
  slot: Slot,
  name = slotName(stateSlot.value),
  savedBy?: string,
): Promise<void> {
  const { notes } = await callOn<{ notes: string[] }>(slot, "state", { op: "load", name, savedBy });
  say(withNotes(`Loaded ${name}.`, notes));
}

export async function importState(slot: Slot, file: File): Promise<void> {
  const args = { op: "import", path: file.name };
  const { notes } = await callOn<{ notes: string[] }>(slot, "state", args, { files: [file] });
  say(withNotes(`Loaded the state into ${slot.run.title}.`, notes));
}

export async function saveScreenshot(slot: Slot): Promise<void> {
  await callOn(slot, "frame", { op: "screenshot", path: `${slot.run.title} ${slot.status.value.frame}.png` });
}

export function toggleFullScreen(): Promise<void> | undefined {
  if (document.fullscreenElement) return document.exitFullscreen();
  return document.querySelector(".stage")?.requestFullscreen();
}
