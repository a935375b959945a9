/** The commands that the toolbar and the keyboard shortcuts share. */
import { signal } from "@preact/signals";
import { PERSON_SESSION } from "../../worker/base/protocol/wire.ts";
import { focus, machines } from "../tab/focus.ts";
import { callOn } from "../tab/person.ts";
import { view } from "../tab/view.ts";
import { say } from "../ui/toasts.tsx";
import type { MachineHandle } from "../workspace/machine-handle.ts";
import { sayDone, type Undoable } from "./undo.ts";
import { withNotes } from "./wording.ts";

export const SPEEDS = { normal: 1, fast: 4, slow: 0.25, rewind: -2 };
export const STATE_SLOTS = [1, 2, 3, 4];

export const speed = signal(SPEEDS.normal);
export const stateSlot = signal(1);

export const slotName = (number: number) => `slot ${number}`;

/** Gives the person the controls. An agent's call ends early, and keeps the frames that it has run. */
export async function play(machine: MachineHandle): Promise<void> {
  machine.fault.value = undefined;
  machine.yieldToPerson();
  // Both are sent at once, so that a pause requested while a parked machine wakes comes after the resume.
  await Promise.all([
    machine.use((service) => service.setSpeed(speed.value)),
    callOn(machine, "host", { op: "resume" }),
  ]);
  machine.driver.value = PERSON_SESSION;
}

export function putOnStage(name: string): void {
  focus(name);
  view.value = "play";
}

/** Puts a machine on the stage, and plays it unless it is a replay. */
export async function turnTo(name: string): Promise<void> {
  putOnStage(name);
  const machine = machines.peek().find((other) => other.name === name);
  if (machine && !machine.run.isReplay) await play(machine);
}

export async function pause(machine: MachineHandle): Promise<void> {
  machine.yieldToPerson();
  await callOn(machine, "host", { op: "pause" });
}

export function togglePlay(machine: MachineHandle): Promise<void> {
  return machine.isRunning ? pause(machine) : play(machine);
}

export async function advance(machine: MachineHandle): Promise<void> {
  await pause(machine);
  await callOn(machine, "frame", { op: "step" });
}

export function toggleSpeed(machine: MachineHandle, wanted: number): void {
  speed.value = speed.value === wanted ? SPEEDS.normal : wanted;
  machine.tell((service) => service.setSpeed(speed.value));
}

/** Runs backwards until the function that it returns is called. */
export function rewind(machine: MachineHandle): () => Promise<void> {
  const [before, wasRunning] = [speed.value, machine.isRunning];
  speed.value = SPEEDS.rewind;
  const started = play(machine);
  return async () => {
    await started;
    if (!wasRunning) await pause(machine);
    speed.value = before;
    machine.tell((service) => service.setSpeed(before));
  };
}

export async function saveState(machine: MachineHandle, name = slotName(stateSlot.value)): Promise<void> {
  const saved = await callOn<Undoable>(machine, "state", { op: "save", name });
  sayDone(saved.undo === undefined ? `Saved ${name}.` : `Saved over ${name}.`, saved, {
    topic: `state ${name}`,
  });
}

export async function loadState(
  machine: MachineHandle,
  name = slotName(stateSlot.value),
  savedBy?: string,
): Promise<void> {
  const { notes } = await callOn<{ notes: string[] }>(machine, "state", { op: "load", name, savedBy });
  say(withNotes(`Loaded ${name}.`, notes));
}

export async function importState(machine: MachineHandle, file: File): Promise<void> {
  const args = { op: "import", path: file.name };
  const { notes } = await callOn<{ notes: string[] }>(machine, "state", args, { files: [file] });
  say(withNotes(`Loaded the state into ${machine.run.title}.`, notes));
}

export async function saveScreenshot(machine: MachineHandle): Promise<void> {
  await callOn(machine, "frame", {
    op: "screenshot",
    path: `${machine.run.title} ${machine.status.value.frame}.png`,
  });
}

export function toggleFullScreen(): Promise<void> | undefined {
  if (document.fullscreenElement) return document.exitFullscreen();
  return document.querySelector(".stage")?.requestFullscreen();
}
