/** What the finders of wait loops share. */
import type { Debugger } from "../debugger.ts";

/** Where the profile is, once it has heard all the events so far. */
export interface Progress {
  /** How many calls and interrupts are open, and how many of those are interrupts. */
  depth: number;
  level: number;
  /** How many interrupts and long halts there have been. */
  breaks: number;
}

/** An instruction that ran, by its id. */
export interface Step {
  id: number;
  depth: number;
}

export interface LoopListener {
  catchUp(): Progress;
  /** Takes the instructions of a loop that only waits, with those of the routines that it calls. */
  found(steps: Step[]): void;
}

export function ramOf({ timeline }: Debugger): Uint8Array[] {
  return timeline.emulator.bus.regions.flatMap(({ kind, bytes }) => (kind === "ram" ? [bytes] : []));
}

/** Whether RAM differs from a copy of it in at most `most` bytes. */
export function isRamWithin(debug: Debugger, copy: Uint8Array[], most: number): boolean {
  let changed = 0;
  for (const [index, bytes] of ramOf(debug).entries()) {
    const before = copy[index] as Uint8Array;
    for (let at = 0; at < bytes.length; at++) if (bytes[at] !== before[at] && ++changed > most) return false;
  }
  return true;
}
