/** What the person has seen on the screen. It outlasts the panel, so that they can look for a frame in another. */
import { signal } from "@preact/signals";
import type { Overview } from "../../../worker/engine/timeline/overview.ts";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

export interface Sighting {
  branch: number;
  frame: number;
  value: number;
}

const byRun = signal<Record<string, Sighting[]>>({});

export function sightingsOf({ run }: MachineHandle): Sighting[] {
  return byRun.value[run.id] ?? [];
}

export function setSightings({ run }: MachineHandle, sightings: Sighting[]): void {
  byRun.value = { ...byRun.value, [run.id]: sightings.toSorted((a, b) => a.frame - b.frame) };
}

/** Whether that frame is in the present line of play, and not in one that was left by rewinding. */
export function isInPlay(
  sighting: Sighting,
  { branches, position }: Pick<Overview, "branches" | "position">,
) {
  const playedIn = (branch: number): number => {
    const { parent, start } = branches[branch] ?? {};
    return typeof parent === "number" && start && sighting.frame <= start.frame ? playedIn(parent) : branch;
  };
  return playedIn(sighting.branch) === playedIn(position.branch);
}
