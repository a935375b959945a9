/** Measures how loud a recording is. A constant or drifting offset is not sound, so every figure leaves it out. */

import { FULL_SCALE, levels } from "../../formats/sound/wav.ts";
import type { CapturedSound } from "./capture.ts";

/** The floor of every figure in decibels: 16 bits hold nothing quieter. */
export const FLOOR_DB = -96;
/** A frame is silent if its RMS is below this. */
const SILENCE_DB = -66;
/** Nobody hears anything below this. */
const HIGH_PASS_HZ = 10;

export type SoundAnalysis = ReturnType<typeof analyseSound>;

export function decibels(amplitude: number): number {
  return Number(Math.max(FLOOR_DB, 20 * Math.log10(amplitude)).toFixed(1));
}

function meanOf(samples: Float32Array): number {
  let sum = 0;
  for (const sample of samples) sum += sample;
  return sum / Math.max(1, samples.length);
}

function rmsOf(samples: Float32Array): number {
  const mean = meanOf(samples);
  let squares = 0;
  for (const sample of samples) squares += (sample - mean) ** 2;
  return Math.sqrt(squares / Math.max(1, samples.length));
}

/** Returns half the distance from the lowest sample to the highest, which an offset does not change. */
function peakOf(samples: Float32Array): number {
  let [low, high] = [samples[0] ?? 0, samples[0] ?? 0];
  for (const sample of samples) {
    low = Math.min(low, sample);
    high = Math.max(high, sample);
  }
  return (high - low) / 2;
}

function highPass(samples: Float32Array, sampleRate: number): Float32Array {
  const pull = (2 * Math.PI * HIGH_PASS_HZ) / sampleRate;
  let offset = meanOf(samples.subarray(0, sampleRate / 60));
  return samples.map((sample) => {
    offset += (sample - offset) * pull;
    return sample - offset;
  });
}

function sideOf({ samples, channels, sampleRate, frameStarts }: CapturedSound, side: number) {
  const raw = new Float32Array(samples.length / channels).map(
    (_, at) => (samples[at * channels + side] as number) / FULL_SCALE,
  );
  const filtered = highPass(raw, sampleRate);
  const frames = frameStarts.slice(1).map((end, frame) => {
    const [before, after] = [raw, filtered].map((all) => all.subarray(frameStarts[frame], end));
    // The lower reading is the true one: the filtered sound rings after a step, and the raw sound counts a drift.
    const rms = Math.min(rmsOf(before as Float32Array), rmsOf(after as Float32Array));
    return { rms, peak: peakOf(before as Float32Array) };
  });
  const power = frames.reduce((sum, { rms }) => sum + rms ** 2, 0) / Math.max(1, frames.length);
  const peak = frames.reduce((most, frame) => Math.max(most, frame.peak), 0);
  return { filtered, frames, power, peak, offset: meanOf(raw) };
}

export function analyseSound(sound: CapturedSound) {
  const [left, right] = [sideOf(sound, 0), sideOf(sound, 1)];
  const levelOf = ({ power, peak }: { power: number; peak: number }) => ({
    rmsDb: decibels(Math.sqrt(power)),
    peakDb: decibels(peak),
  });
  const sounding = left.frames.map(
    ({ rms }, frame) => decibels(Math.max(rms, right.frames[frame]?.rms ?? 0)) >= SILENCE_DB,
  );
  const mixed = left.filtered.map((sample, at) => (sample + (right.filtered[at] as number)) / 2);
  // Surround effects invert one side, so mixing the two would cancel them.
  const cancels = rmsOf(mixed) < rmsOf(left.filtered) / 4;
  const silentFrames = sounding.filter((is) => !is).length;
  return {
    /** Both sides together, without their offset, where 1 is full scale. */
    mono: cancels ? left.filtered : mixed,
    /** Whether each frame is louder than silence. */
    sounding,
    loudness: {
      silent: silentFrames === sounding.length,
      silentFrames,
      ...levelOf({ power: (left.power + right.power) / 2, peak: Math.max(left.peak, right.peak) }),
      left: levelOf(left),
      right: levelOf(right),
      clippedSamples: levels(sound).reduce((sum, { clipped }) => sum + clipped, 0),
      /** The mean of the samples, where 1 is full scale. */
      dcOffset: Number(((left.offset + right.offset) / 2).toFixed(3)),
    },
  };
}
