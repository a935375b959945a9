import type { Snapshot } from "../../cores/libretro/snapshots.ts";
import { type Input, joinInputs } from "./input.ts";

/** The input since the search began, as a linked list of segments. It outlives the snapshots along it. */
export interface Trajectory {
  before: Trajectory | undefined;
  input: Input;
  /** The length of the whole trajectory. */
  frames: number;
  /** For how many frames the game has read no controller, and has shown one picture. */
  unpolled: number;
  still: number;
  /** The game is stuck here. */
  isDeadEnd?: boolean;
}

/** Somewhere that the search can go on from. */
export interface StartingPoint {
  trajectory: Trajectory;
  snapshot: Snapshot;
}

export function inputAlong(trajectory: Trajectory): Input {
  const parts: Input[] = [];
  for (let part: Trajectory | undefined = trajectory; part; part = part.before) parts.push(part.input);
  return joinInputs(parts.reverse());
}

export function markDeadEnd(trajectory: Trajectory, sinceFrame: number): void {
  for (let part: Trajectory | undefined = trajectory; part && part.frames > sinceFrame; part = part.before)
    part.isDeadEnd = true;
}

export function passesThrough(trajectory: Trajectory, earlier: Trajectory): boolean {
  let part: Trajectory | undefined = trajectory;
  while (part && part.frames > earlier.frames) part = part.before;
  return part === earlier;
}
