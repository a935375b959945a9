/** Writes speedscope's own file format, as https://www.speedscope.app/file-format-schema.json gives it. */
import { utf8ToBytes } from "@noble/hashes/utils.js";

export interface SpeedscopeFrame {
  name: string;
  file?: string | undefined;
  line?: number | undefined;
}

export interface Samples {
  name: string;
  frames: SpeedscopeFrame[];
  /** Each stack has indexes of `frames`, with the outermost first. speedscope lays them out in this order. */
  stacks: number[][];
  weights: number[];
}

export function writeSpeedscope({ name, frames, stacks, weights }: Samples): Uint8Array {
  const endValue = weights.reduce((sum, weight) => sum + weight, 0);
  const file = {
    $schema: "https://www.speedscope.app/file-format-schema.json",
    exporter: "romtab",
    name,
    shared: { frames },
    // The format has no unit for cycles.
    profiles: [{ type: "sampled", name, unit: "none", startValue: 0, endValue, samples: stacks, weights }],
  };
  return utf8ToBytes(JSON.stringify(file));
}
