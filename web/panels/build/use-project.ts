import { signal } from "@preact/signals";
import { PERSON_SESSION } from "../../../worker/base/protocol/wire.ts";
import { type Project, projectListeners, projectsByRecency } from "../../../worker/workspace/projects.ts";
import { slots } from "../../tab/focus.ts";
import { type Loaded, useAsync } from "../../ui/use-async.ts";
import type { Slot } from "../../workspace/machine-handle.ts";

const changes = signal(0);
projectListeners.add(() => changes.value++);

export function isOn({ machine, game }: Project, slot: Slot): boolean {
  return machine === slot.name && game === slot.run.game;
}

export function hasLostMachine(project: Project): boolean {
  return project.machine !== undefined && !slots.peek().some((slot) => isOn(project, slot));
}

/** The machine's, or a later one of the person's whose first build has failed. */
export function useProject(slot: Slot): Loaded<Project | undefined> {
  const isUnloaded = ({ machine, session, lastBuild }: Project) =>
    machine === undefined && session === PERSON_SESSION && lastBuild?.ok === false;
  return useAsync(
    async () => (await projectsByRecency()).find((project) => isOn(project, slot) || isUnloaded(project)),
    [slot, changes.value],
  );
}
