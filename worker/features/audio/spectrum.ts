import FFT from "fft.js";

/** Gives the spectrum of the `size` samples around a moment. */
export class Analyser {
  /** The width of a bin. */
  readonly binHz: number;
  readonly #fft: FFT;
  readonly #hann: Float32Array;
  readonly #input: Float32Array;
  readonly #output: Float32Array;

  /** `size` is a power of two. */
  constructor(
    readonly size: number,
    sampleRate: number,
  ) {
    this.binHz = sampleRate / size;
    this.#fft = new FFT(size);
    this.#hann = new Float32Array(size).map((_, at) => Math.sin((Math.PI * at) / size) ** 2);
    this.#input = new Float32Array(size);
    this.#output = new Float32Array(2 * size);
  }

  /** Returns each bin's amplitude. A sine at full scale gives 1. */
  amplitudes(samples: Float32Array, centre: number): Float32Array {
    const { size } = this;
    const window = windowAt(samples, centre, size);
    for (let at = 0; at < size; at++) this.#input[at] = (window[at] ?? 0) * (this.#hann[at] as number);
    const output = this.#output;
    this.#fft.realTransform(output, this.#input);
    return new Float32Array(size / 2).map(
      (_, bin) =>
        (4 * Math.sqrt((output[2 * bin] as number) ** 2 + (output[2 * bin + 1] as number) ** 2)) / size,
    );
  }

  /** Finds a peak's exact frequency, by fitting a parabola through its bin and their neighbours. */
  peakHz(amplitudes: Float32Array, bin: number): number {
    const [below = 0, peak = 0, above = 0] = amplitudes.subarray(bin - 1, bin + 2).map(Math.log);
    return (bin + ((below - above) / (2 * (below - 2 * peak + above)) || 0)) * this.binHz;
  }
}

/** Returns `size` samples around `centre`, shifted to stay within the recording. A shorter recording comes whole. */
export function windowAt(samples: Float32Array, centre: number, size: number): Float32Array {
  const start = Math.max(0, Math.min(Math.round(centre - size / 2), samples.length - size));
  return samples.subarray(start, start + size);
}

export function sizeFor(seconds: number, sampleRate: number): number {
  return 2 ** Math.round(Math.log2(seconds * sampleRate));
}

/** The bins that stand above their neighbours, strongest first. */
export function peaksOf(amplitudes: Float32Array, least: number): number[] {
  const level = (bin: number) => amplitudes[bin] ?? Number.POSITIVE_INFINITY;
  return [...amplitudes.keys()]
    .filter((bin) => level(bin) >= least && level(bin) > level(bin - 1) && level(bin) >= level(bin + 1))
    .sort((a, b) => level(b) - level(a));
}
