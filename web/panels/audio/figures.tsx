import type { ComponentChildren } from "preact";
import type { Pitch } from "../../../worker/features/audio/notes.ts";

export function describeLevel(decibels: number): string {
  return `${decibels.toFixed(1)} dB`;
}

export function describePitch(pitch: Pitch | null): string {
  if (!pitch) return "None";
  return `${pitch.note}, ${pitch.hz} Hz (${pitch.cents > 0 ? "+" : ""}${pitch.cents} cents)`;
}

export function Figures({ figures }: { figures: Record<string, ComponentChildren> }) {
  return (
    <dl class="sound-figures">
      {Object.entries(figures).map(([name, figure]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}
