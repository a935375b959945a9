import type { SoundPiece } from "../../../../worker/engine/play/speaker.ts";

/** This much buffered sound covers a late timer or a snapshot, and is too little to hear as lag. */
const TARGET_SECONDS = 0.08;
/** Beyond this many times the target, the oldest sound is skipped. */
const OVERFULL = 3;
/** Rate control bends the pitch by at most a sixth of a semitone. */
const MAX_BEND = 0.01;
const SMOOTHING = 0.01;
const CAPACITY = 1 << 16;
const FULL_SCALE = 32768;

/**
 * Resamples a core's sound for the sound card. Their clocks drift apart, so it plays a little faster when it holds
 * more than its target and a little slower when it holds less.
 */
export class SoundBuffer {
  underruns = 0;
  readonly #ring = new Int16Array(CAPACITY * 2);
  #written = 0;
  #read = 0;
  #rate = 0;
  #isPlaying = false;
  #averageFill = 1;

  constructor(private readonly outputRate: number) {}

  add({ samples, rate }: SoundPiece): void {
    if (samples.length === 0) {
      this.#read = this.#written;
      this.#isPlaying = false;
      return;
    }
    this.#rate = rate;
    for (let at = 0; at < samples.length; at++)
      this.#ring[(this.#written * 2 + at) % this.#ring.length] = samples[at] as number;
    this.#written += samples.length / 2;
    if (this.#fill > OVERFULL) this.#read = this.#written - rate * TARGET_SECONDS;
  }

  /** Fills the output, or leaves it silent if too little sound is buffered. */
  fill(left: Float32Array, right: Float32Array): void {
    this.#isPlaying ||= this.#fill >= 1;
    if (!this.#isPlaying) return;
    this.#averageFill += (this.#fill - this.#averageFill) * SMOOTHING;
    const bend = MAX_BEND * Math.max(-1, Math.min(1, (this.#averageFill - 1) * 2));
    const step = (this.#rate / this.outputRate) * (1 + bend);
    if (this.#read + step * left.length + 1 >= this.#written) {
      this.underruns++;
      this.#isPlaying = false;
      return;
    }
    for (let at = 0; at < left.length; at++, this.#read += step) {
      left[at] = this.#sample(0);
      right[at] = this.#sample(1);
    }
  }

  get #fill(): number {
    return (this.#written - this.#read) / (this.#rate * TARGET_SECONDS);
  }

  #sample(channel: number): number {
    const whole = Math.floor(this.#read);
    const before = this.#ring[(whole % CAPACITY) * 2 + channel] as number;
    const after = this.#ring[((whole + 1) % CAPACITY) * 2 + channel] as number;
    return (before + (after - before) * (this.#read - whole)) / FULL_SCALE;
  }
}
