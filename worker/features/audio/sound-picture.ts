/** Draws a recording's waveform over its spectrogram, on one axis of frames. */
import { colour, Drawing, FAINT, INK } from "../../formats/pictures/drawing.ts";
import type { Picture } from "../../formats/pictures/picture.ts";
import { FULL_SCALE } from "../../formats/sound/wav.ts";
import type { CapturedSound } from "./capture.ts";
import type { SoundAnalysis } from "./loudness.ts";
import { pitchOf } from "./notes.ts";
import { Analyser, sizeFor } from "./spectrum.ts";

const [WIDTH, HEIGHT] = [640, 430];
const Plot = { LEFT: 54, WIDTH: 550 } as const;
const Wave = { TOP: 22, HEIGHT: 96 } as const;
const Spectrum = {
  TOP: 146,
  HEIGHT: 246,
  SECONDS: 0.06,
  LOW_HZ: 40,
  HIGH_HZ: 14_080,
  FLOOR_DB: -80,
} as const;
const [LETTER, TEXT_HEIGHT] = [8, 10];
const [TRACE, CLIPPED] = [colour(0x4ade91), colour(0xff5470)];
const OCTAVES_HZ = [55, 110, 220, 440, 880, 1760, 3520, 7040];

/** The colours from quiet to loud, in few enough steps for an indexed PNG. */
const HEAT = [0x0b0a10, 0x2b1a6b, 0x8b2a9b, 0xe8553a, 0xffc94d, 0xffffff].flatMap((from, at, stops) => {
  const to = stops[at + 1] ?? from;
  const between = (share: number, shift: number) =>
    Math.round(((from >> shift) & 255) * (1 - share) + ((to >> shift) & 255) * share) << shift;
  const shares = to === from ? [0] : [0, 0.2, 0.4, 0.6, 0.8];
  return shares.map((share) => colour(between(share, 16) | between(share, 8) | between(share, 0)));
});

function labelLeft(drawing: Drawing, text: string, y: number): void {
  drawing.text(text, Plot.LEFT - 6 - text.length * LETTER, y - TEXT_HEIGHT / 2);
  drawing.fill(Plot.LEFT - 4, y, 4, 1, INK);
}

function drawWave(drawing: Drawing, { samples, channels }: CapturedSound, { mono }: SoundAnalysis): void {
  const loudest = mono.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  const range = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5].find((step) => step >= loudest) ?? 1;
  const yOf = (value: number) =>
    Wave.TOP + (Wave.HEIGHT / 2) * (1 - Math.max(-1, Math.min(1, value / range)));
  drawing.text("Waveform (1 is full scale, red is clipped)", Plot.LEFT, Wave.TOP - 16);
  drawing.outline(Plot.LEFT - 1, Wave.TOP - 1, Plot.WIDTH + 2, Wave.HEIGHT + 3, FAINT);
  for (const value of [range, 0, -range]) labelLeft(drawing, String(value), yOf(value));
  for (let x = 0; x < Plot.WIDTH; x++) {
    const start = Math.floor((x * mono.length) / Plot.WIDTH);
    const end = Math.floor(((x + 1) * mono.length) / Plot.WIDTH) + 1;
    const column = mono.subarray(start, end);
    if (column.length === 0) continue;
    const top = yOf(column.reduce((a, b) => Math.max(a, b)));
    const bottom = yOf(column.reduce((a, b) => Math.min(a, b)));
    const clips = samples
      .subarray(start * channels, end * channels)
      .some((at) => Math.abs(at) >= FULL_SCALE - 1);
    drawing.fill(Plot.LEFT + x, top, 1, bottom - top + 1, clips ? CLIPPED : TRACE);
  }
}

function drawSpectrum(drawing: Drawing, { sampleRate }: CapturedSound, { mono }: SoundAnalysis): void {
  const analyser = new Analyser(sizeFor(Spectrum.SECONDS, sampleRate), sampleRate);
  const octaves = Math.log2(Spectrum.HIGH_HZ / Spectrum.LOW_HZ);
  const binAt = (row: number) =>
    Math.round((Spectrum.HIGH_HZ * 2 ** ((-octaves * row) / Spectrum.HEIGHT)) / analyser.binHz);
  for (let x = 0; x < Plot.WIDTH; x++) {
    const amplitudes = analyser.amplitudes(mono, ((x + 0.5) * mono.length) / Plot.WIDTH);
    for (let row = 0; row < Spectrum.HEIGHT; row++) {
      let loudest = 0;
      for (let bin = binAt(row + 1), last = binAt(row); bin <= last; bin++)
        loudest = Math.max(loudest, amplitudes[bin] ?? 0);
      const heat = Math.max(0, Math.min(1, 1 - (20 * Math.log10(loudest)) / Spectrum.FLOOR_DB));
      drawing.pixels[(Spectrum.TOP + row) * WIDTH + Plot.LEFT + x] = HEAT[
        Math.round(heat * (HEAT.length - 1))
      ] as number;
    }
  }
  const titleY = Spectrum.TOP - 16;
  drawing.text("Spectrogram (Hz)", Plot.LEFT, titleY);
  for (const hz of OCTAVES_HZ) {
    const y = Spectrum.TOP + (Spectrum.HEIGHT * Math.log2(Spectrum.HIGH_HZ / hz)) / octaves;
    labelLeft(drawing, String(hz), y);
    drawing.text(pitchOf(hz).note, Plot.LEFT + Plot.WIDTH + 8, y - TEXT_HEIGHT / 2);
    drawing.fill(Plot.LEFT + Plot.WIDTH, y, 4, 1, INK);
  }
  const keyRight = Plot.LEFT + Plot.WIDTH - 4 * LETTER - 4;
  const keyLeft = keyRight - 4 * HEAT.length;
  drawing.text(String(Spectrum.FLOOR_DB), keyLeft - 3 * LETTER - 4, titleY);
  for (const [at, ink] of HEAT.entries()) drawing.fill(keyLeft + 4 * at, titleY, 4, TEXT_HEIGHT, ink);
  drawing.text("0 dB", keyRight + 6, titleY);
}

function drawFrames(drawing: Drawing, { frameStarts, sampleRate }: CapturedSound, firstFrame: number): void {
  const [frames, length] = [frameStarts.length - 1, frameStarts.at(-1) ?? 0];
  const step = [1, 2, 5, 10, 20, 30, 60, 120, 300, 600].find((apart) => frames / apart <= 7) ?? 1200;
  const y = Spectrum.TOP + Spectrum.HEIGHT;
  for (let frame = 0; frame <= frames; frame += step) {
    const x = Plot.LEFT + ((Plot.WIDTH - 1) * (frameStarts[frame] as number)) / Math.max(1, length);
    const label = String(firstFrame + frame);
    drawing.fill(x, y, 1, 4, INK);
    drawing.text(label, x - (label.length * LETTER) / 2, y + 7);
  }
  const title = `Frame (${(length / sampleRate).toFixed(2)} seconds in all)`;
  drawing.text(title, Plot.LEFT + (Plot.WIDTH - title.length * LETTER) / 2, y + 23);
}

export function soundPicture(sound: CapturedSound, analysis: SoundAnalysis, firstFrame: number): Picture {
  const drawing = new Drawing(WIDTH, HEIGHT);
  drawWave(drawing, sound, analysis);
  drawSpectrum(drawing, sound, analysis);
  drawFrames(drawing, sound, firstFrame);
  return drawing;
}
