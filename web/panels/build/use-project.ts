import { signal } from "@preact/signals";
import { PERSON_SESSION } from "../../../worker/base/protocol/wire.ts";
import { type Project, projectListeners, projectsByRecency } from "../../../worker/workspace/projects.ts";
import { machines } from "../../tab/focus.ts";
import { type Loaded, useAsync } from "../../ui/use-async.ts";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

const changes = signal(0);
projectListeners.add(() => changes.value++);

export function isOn(project: Project, machine: MachineHandle): boolean {
  return project.machine === machine.name && project.game === machine.run.game;
}

export function hasLostMachine(project: Project): boolean {
  return project.machine !== undefined && !machines.peek().some((machine) => isOn(project, machine));
}

/** Finds the machine's project, or a newer project of the person's whose first build has failed. */
export function useProject(machine: MachineHandle): Loaded<Project | undefined> {
  const isUnloaded = ({ machine, session, lastBuild }: Project) =>
    machine === undefined && session === PERSON_SESSION && lastBuild?.ok === false;
  return useAsync(
    async () => (await projectsByRecency()).find((project) => isOn(project, machine) || isUnloaded(project)),
    [machine, changes.value],
  );
}
