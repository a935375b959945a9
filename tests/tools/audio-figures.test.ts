import { expect, test } from "vitest";
import { analyseSound } from "../../worker/features/audio/loudness.ts";
import { pitchOf } from "../../worker/features/audio/notes.ts";
import { notesIn, tonesIn } from "../../worker/features/audio/pitch.ts";

const [RATE, FRAME] = [48_000, 800];
const sine = (hz, seconds) => Math.sin(2 * Math.PI * hz * seconds);

function measure(frames, left, right = left) {
  const samples = Int16Array.from({ length: 2 * FRAME * frames }, (_, at) =>
    Math.max(-32768, Math.min(32767, 32768 * (at & 1 ? right : left)((at >> 1) / RATE))),
  );
  const frameStarts = Array.from({ length: frames + 1 }, (_, frame) => frame * FRAME);
  const take = { sampleRate: RATE, channels: 2, samples, frameStarts };
  const heard = analyseSound(take);
  return { ...heard.loudness, ...notesIn(take, heard, 100), tones: tonesIn(take, heard) };
}

test("an offset is not sound, and changes no level", () => {
  expect(measure(5, () => 0.4)).toMatchObject({
    silent: true,
    peakDb: -96,
    dcOffset: 0.4,
    pitch: null,
    tones: [],
  });
  const { rmsDb, peakDb, pitch } = measure(10, (at) => 0.4 + 0.5 * sine(440, at));
  expect([Math.round(rmsDb), peakDb, pitch.note]).toEqual([-9, -6, "A4"]);
});

test("clipping is counted", () => {
  expect(measure(3, (at) => 0.99 * sine(300, at)).clippedSamples).toBe(0);
  // Twice a sine is past full scale for two thirds of the time.
  expect(measure(3, (at) => 2 * sine(300, at)).clippedSamples / (6 * FRAME)).toBeCloseTo(2 / 3, 1);
});

test("a tune gives its notes and their frames", () => {
  const tune = [261.63, 0, 392, 5274, 65.41];
  const { notes } = measure(60, (at) => 0.3 * Math.sign(sine(tune[Math.floor(at * 5)], at)));
  expect(notes.map(({ note }) => note)).toEqual(["C4", "G4", "E8", "C2"]);
  for (const [at, frame] of [100, 124, 136, 148].entries())
    expect(Math.abs(notes[at].frame - frame)).toBeLessThanOrEqual(2);
});

test("a chord gives its tones, opposite sides do not cancel, and noise has no pitch", () => {
  const { tones } = measure(
    20,
    (at) => 0.3 * sine(440, at) + 0.2 * sine(554.37, at) + 0.1 * sine(659.26, at),
  );
  expect(tones.map(({ note }) => note)).toEqual(["A4", "C#5", "E5"]);
  expect(
    measure(
      6,
      (at) => sine(440, at) / 2,
      (at) => -sine(440, at) / 2,
    ).pitch.note,
  ).toBe("A4");
  expect(measure(6, (at) => ((Math.sin(at * 1e7) * 43758) % 1) / 2)).toMatchObject({
    silent: false,
    pitch: null,
  });
});

test("a note has its cents", () => {
  expect(pitchOf(450)).toEqual({ hz: 450, note: "A4", cents: 39 });
});
