import type { Pitch } from "../../../worker/features/audio/notes.ts";

export function describeLevel(decibels: number): string {
  return `${decibels.toFixed(1)} dB`;
}

export function describePitch(pitch: Pitch | null): string {
  if (!pitch) return "None";
  return `${pitch.note}, ${pitch.hz} Hz (${pitch.cents > 0 ? "+" : ""}${pitch.cents} cents)`;
}
