import type { Bus } from "../../base/memory/bus.ts";

/** One voice of a sound chip, at one moment. */
export interface Channel {
  name: string;
  /** The audible volume after any envelope, from 0 to 15. */
  volume: number;
  /** The pitch of the note. Noise and samples have none. */
  hz?: number | undefined;
  /** Why the channel is silent, if its volume is not the reason. */
  muted?: string | undefined;
  /** Other settings that shape the sound, such as the duty cycle. */
  settings?: Record<string, string | number>;
}

export interface SoundChip {
  name: string;
  channels(bus: Bus, isPal: boolean): Channel[];
}

export const DUTIES = ["12.5%", "25%", "50%", "75%"];

/** Returns the first reason whose condition is true. */
export function firstOf(...reasons: [holds: boolean, reason: string][]): string | undefined {
  return reasons.find(([holds]) => holds)?.[1];
}

export function panning(left: boolean, right: boolean): string {
  if (left === right) return left ? "both" : "none";
  return left ? "left" : "right";
}
