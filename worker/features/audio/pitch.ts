/** Finds the notes in a recording. */
import { PitchDetector } from "pitchy";
import type { CapturedSound } from "./capture.ts";
import { decibels, type SoundAnalysis } from "./loudness.ts";
import { type Pitch, pitchOf, semitonesOf } from "./notes.ts";
import { Analyser, peaksOf, sizeFor, windowAt } from "./spectrum.ts";

/** A short window follows a quick tune, and a long one is needed for the bass. */
const WINDOW_SECONDS = [0.025, 0.09];
/** How nearly a window must repeat itself, from 0 to 1. */
const LEAST_CLARITY = 0.88;
const LEAST_PERIODS = 2.5;
/** Below this bin the spectrum is too coarse to improve on the pitch detector. */
const LEAST_BINS = 6;
/** A pitch must move this far to start another note, so that one between two notes does not flicker. */
const NEW_NOTE_SEMITONES = 0.6;
const MOST_TONES = 6;
const TONE_SECONDS = 0.17;
const MOST_TONE_WINDOWS = 200;

export interface Note extends Pitch {
  /** The first frame in which the note is heard. */
  frame: number;
  frames: number;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] as number;
}

/** The fundamental of each frame that has one. */
function track(
  { sampleRate, frameStarts }: CapturedSound,
  { mono, sounding }: SoundAnalysis,
): (number | undefined)[] {
  const sizes = WINDOW_SECONDS.map((seconds) => sizeFor(seconds, sampleRate));
  const detectors = sizes.map((size) =>
    PitchDetector.forFloat32Array(Math.max(2, Math.min(size, mono.length))),
  );
  const analyser = new Analyser(sizes[0] as number, sampleRate);
  // The spectrum corrects the detector, which can be a few cents out on a square wave, or find a multiple of the period.
  const sharpened = (hz: number, centre: number) => {
    const amplitudes = analyser.amplitudes(mono, centre);
    const peaks = peaksOf(amplitudes, Math.max(...amplitudes) / 3);
    const lowest = analyser.peakHz(amplitudes, Math.min(...peaks));
    const harmonic = lowest / hz;
    const isHarmonic = Math.abs(harmonic / Math.round(harmonic) - 1) < 0.03;
    const explainsAll = peaks.every((bin) => {
      const ratio = analyser.peakHz(amplitudes, bin) / lowest;
      return Math.abs(ratio - Math.round(ratio)) < 0.05;
    });
    return isHarmonic && explainsAll && lowest >= LEAST_BINS * analyser.binHz ? lowest : hz;
  };
  return sounding.map((isSounding, frame) => {
    const centre = ((frameStarts[frame] as number) + (frameStarts[frame + 1] as number)) / 2;
    for (const detector of isSounding ? detectors : []) {
      const window = windowAt(mono, centre, detector.inputLength);
      const [hz, clarity] = detector.findPitch(window, sampleRate);
      if (clarity >= LEAST_CLARITY && hz * window.length >= LEAST_PERIODS * sampleRate)
        return sharpened(hz, centre);
    }
    return undefined;
  });
}

/** `pitch` is the note that lasts longest in all. */
export function notesIn(
  sound: CapturedSound,
  analysis: SoundAnalysis,
  firstFrame: number,
): { pitch: Pitch | null; notes: Note[] } {
  const runs: { frame: number; pitches: number[] }[] = [];
  for (const [frame, hz] of track(sound, analysis).entries()) {
    if (hz === undefined) continue;
    const run = runs.at(-1);
    const goesOn =
      run &&
      run.frame + run.pitches.length === frame &&
      Math.abs(semitonesOf(hz) - semitonesOf(run.pitches[0] as number)) < NEW_NOTE_SEMITONES;
    if (goesOn) run.pitches.push(hz);
    else runs.push({ frame, pitches: [hz] });
  }
  // A note of one frame is dropped, as a window that spans two notes often shows a third.
  const held = runs.filter(({ pitches }) => pitches.length >= Math.min(2, analysis.sounding.length));
  const byNote = new Map<string, number[]>();
  const notes = held.map(({ frame, pitches }): Note => {
    const pitch = pitchOf(median(pitches));
    byNote.set(pitch.note, [...(byNote.get(pitch.note) ?? []), ...pitches]);
    return { frame: firstFrame + frame, frames: pitches.length, ...pitch };
  });
  const [longest] = [...byNote.values()].sort((a, b) => b.length - a.length);
  return { pitch: longest ? pitchOf(median(longest)) : null, notes };
}

/** Finds the strongest frequencies of the whole recording, which show a chord's notes. Harmonics are among them. */
export function tonesIn(
  { sampleRate }: CapturedSound,
  { mono, loudness }: SoundAnalysis,
): (Pitch & { db: number })[] {
  if (loudness.silent) return [];
  const analyser = new Analyser(
    Math.min(sizeFor(TONE_SECONDS, sampleRate), 2 ** Math.floor(Math.log2(mono.length))),
    sampleRate,
  );
  const count = Math.min(MOST_TONE_WINDOWS, Math.ceil((2 * mono.length) / analyser.size));
  const power = new Float32Array(analyser.size / 2);
  for (let window = 0; window < count; window++) {
    const amplitudes = analyser.amplitudes(mono, ((window + 0.5) * mono.length) / count);
    for (const bin of power.keys()) power[bin] = (power[bin] as number) + (amplitudes[bin] as number) ** 2;
  }
  const amplitudes = power.map((sum) => Math.sqrt(sum / count));
  return peaksOf(amplitudes, Math.max(...amplitudes) / 10)
    .slice(0, MOST_TONES)
    .map((bin) => ({
      ...pitchOf(analyser.peakHz(amplitudes, bin)),
      db: decibels(amplitudes[bin] as number),
    }));
}
