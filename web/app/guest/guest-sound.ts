import { signal } from "@preact/signals";
import type { Broadcasts } from "../../link/sharing/broadcasts.ts";

const LEAD_SECONDS = 0.15;
const MOST_LEAD_SECONDS = 0.6;

export const isListening = signal(false);

let context: AudioContext | undefined;
let nextAt = 0;

export function toggleListening(): void {
  context ??= new AudioContext({ sampleRate: 24_000 });
  isListening.value = !isListening.value;
}

/** Schedules each piece of sound after the last, because a page on plain HTTP has no AudioWorklet. */
export function playCastSound({ samples, rate }: Broadcasts["sound"]): void {
  if (!context || !isListening.peek() || nextAt > context.currentTime + MOST_LEAD_SECONDS) return;
  const wave = Float32Array.from(new Int16Array(samples.slice().buffer), (sample) => sample / 32768);
  const buffer = new AudioBuffer({ length: wave.length, sampleRate: rate });
  buffer.copyToChannel(wave, 0);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  if (nextAt < context.currentTime) nextAt = Math.ceil((context.currentTime + LEAD_SECONDS) * rate) / rate;
  source.start(nextAt);
  nextAt += buffer.duration;
}
