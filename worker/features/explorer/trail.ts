import type { Snapshot } from "../../cores/libretro/snapshots.ts";
import { type Input, joinInputs } from "./input.ts";

/** The input from where the search began. It outlives the snapshots along it. */
export interface Trail {
  before: Trail | undefined;
  input: Input;
  /** Of the whole trail. */
  frames: number;
  /** For how many frames the game has read no controller, and has shown one picture. */
  unpolled: number;
  still: number;
  /** The game is stuck here. */
  isDeadEnd?: boolean;
}

/** Somewhere that the search can go on from. */
export interface StartingPoint {
  trail: Trail;
  snapshot: Snapshot;
}

export function inputAlong(trail: Trail): Input {
  const parts: Input[] = [];
  for (let part: Trail | undefined = trail; part; part = part.before) parts.push(part.input);
  return joinInputs(parts.reverse());
}

export function markDeadEnd(trail: Trail, sinceFrame: number): void {
  for (let part: Trail | undefined = trail; part && part.frames > sinceFrame; part = part.before)
    part.isDeadEnd = true;
}

export function passesThrough(trail: Trail, earlier: Trail): boolean {
  let part: Trail | undefined = trail;
  while (part && part.frames > earlier.frames) part = part.before;
  return part === earlier;
}
