import { utf8ToBytes } from "@noble/hashes/utils.js";
import { holds, viewOf } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";

export interface Sound {
  sampleRate: number;
  channels: number;
  /** The channels are interleaved. */
  samples: Int16Array;
}

export const FULL_SCALE = 32768;
const RIFF_HEADER_BYTES = 12;
const WAV_HEADER_BYTES = 44;
const PCM = 1;

export function encodeWav({ sampleRate, channels, samples }: Sound): Uint8Array {
  const bytes = new Uint8Array(WAV_HEADER_BYTES + samples.byteLength);
  const view = viewOf(bytes);
  bytes.set(utf8ToBytes("RIFF....WAVEfmt ....................data"));
  view.setUint32(4, bytes.length - 8, true);
  view.setUint32(16, 16, true);
  view.setUint16(20, PCM, true);
  view.setUint16(22, channels, true);
  view.setUint32(24, sampleRate, true);
  view.setUint32(28, sampleRate * channels * 2, true);
  view.setUint16(32, channels * 2, true);
  view.setUint16(34, 16, true);
  view.setUint32(40, samples.byteLength, true);
  new Int16Array(bytes.buffer, WAV_HEADER_BYTES).set(samples);
  return bytes;
}

/** Reads 16-bit PCM, which is what emulators write. */
export function decodeWav(bytes: Uint8Array): Sound {
  const view = viewOf(bytes);
  let format: Omit<Sound, "samples"> | undefined;
  for (let at = RIFF_HEADER_BYTES; holds(bytes, 8, "WAVE") && at + 8 <= bytes.length; ) {
    const body = at + 8;
    const size = Math.min(view.getUint32(at + 4, true), bytes.length - body);
    if (holds(bytes, at, "fmt ") && size >= 16) {
      if (view.getUint16(body, true) !== PCM || view.getUint16(body + 14, true) !== 16) break;
      format = { channels: view.getUint16(body + 2, true), sampleRate: view.getUint32(body + 4, true) };
    } else if (holds(bytes, at, "data") && format) {
      const samples = new Int16Array(size >> 1).map((_, index) => view.getInt16(body + 2 * index, true));
      return { ...format, samples };
    }
    at = body + size + (size % 2);
  }
  throw new CallError("This is not a WAV file of 16-bit PCM.");
}

export interface Level {
  peak: number;
  /** Measured about the mean, so that a constant offset, which nobody hears, counts as silence. */
  rms: number;
  clipped: number;
}

/** Measures each channel, where 1 is full scale. */
export function levels({ channels, samples }: Sound): Level[] {
  const count = Math.max(1, samples.length / channels);
  const scaled = (value: number) => Number((value / FULL_SCALE).toPrecision(3));
  return Array.from({ length: channels }, (_, channel) => {
    let [peak, sum, squares, clipped] = [0, 0, 0, 0];
    for (let at = channel; at < samples.length; at += channels) {
      const sample = samples[at] as number;
      peak = Math.max(peak, Math.abs(sample));
      sum += sample;
      squares += sample * sample;
      if (Math.abs(sample) >= FULL_SCALE - 1) clipped++;
    }
    const variance = Math.max(0, squares / count - (sum / count) ** 2);
    return { peak: scaled(peak), rms: scaled(Math.sqrt(variance)), clipped };
  });
}
