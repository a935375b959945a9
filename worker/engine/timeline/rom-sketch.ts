/**
 * A few hundred bytes that let a run know a rebuild of its ROM where the ROM itself is absent. A sketch samples blocks
 * of 64 bytes and keeps one bit of a hash of each byte, so none of the ROM can be read from it. A block counts as found
 * wherever another ROM has nearly the same bits, which allows for code that has moved and addresses that have changed.
 * Sketches travel in links, so the hash and the layout must never change.
 */
import { viewOf } from "../../base/bytes.ts";

const BLOCK_BYTES = 64;
const SAMPLE_BYTES = BLOCK_BYTES / 8;
const MOST_SAMPLES = 48;
export const MOST_SKETCH_BYTES = MOST_SAMPLES * SAMPLE_BYTES;
/** Padding and blank tiles are in every game, so a block with fewer different values says nothing. */
const LEAST_VALUES = 16;
/** A larger ROM is looked at in steps. */
const MOST_BLOCKS = 4096;
/** A changed byte changes its bit half the time. Unrelated blocks come this close once in 600 million. */
const MOST_WRONG_BITS = 9;

/** How much of a sketch another build of its game holds. `docs/reference/figures.md` has the measurements behind these. */
export const LEAST_SHARE = { sameName: 0.5, otherName: 0.8 };

const BIT_OF = Uint8Array.from({ length: 256 }, (_, byte) => Math.imul((byte + 1) ** 3, 0x9e3779b1) >>> 31);

function bitCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function sampleOf(block: Uint8Array): number[] {
  return Array.from({ length: SAMPLE_BYTES }, (_, at) =>
    block.subarray(at * 8, at * 8 + 8).reduce((bits, byte) => (bits << 1) | (BIT_OF[byte] as number), 0),
  );
}

/** Rejects a block whose bits are nearly all the same, as it would be found in any ROM's padding. */
function isDistinctive(block: Uint8Array): boolean {
  const ones = block.reduce((sum, byte) => sum + (BIT_OF[byte] as number), 0);
  return Math.min(ones, BLOCK_BYTES - ones) > 2 * MOST_WRONG_BITS && new Set(block).size >= LEAST_VALUES;
}

/** A ROM file never changes, and a regression job can ask for its sketch after every frame. */
const sketches = new WeakMap<Uint8Array, Uint8Array>();

export function sketchOf(rom: Uint8Array): Uint8Array {
  const known = sketches.get(rom);
  if (known) return known;
  const step = BLOCK_BYTES * Math.ceil(rom.length / BLOCK_BYTES / MOST_BLOCKS);
  const blocks: Uint8Array[] = [];
  for (let at = 0; at < rom.length - BLOCK_BYTES; at += step) blocks.push(rom.subarray(at, at + BLOCK_BYTES));
  const distinctive = blocks.filter(isDistinctive);
  const length = Math.min(MOST_SAMPLES, distinctive.length);
  const chosen = Array.from(
    { length },
    (_, at) => distinctive[Math.floor(((at + 0.5) * distinctive.length) / length)] as Uint8Array,
  );
  const sketch = Uint8Array.from(chosen.flatMap(sampleOf));
  sketches.set(rom, sketch);
  return sketch;
}

function holdsSample(rom: Uint8Array, wantedHigh: number, wantedLow: number): boolean {
  for (let at = 0, high = 0, low = 0; at < rom.length; at++) {
    high = (high << 1) | (low >>> 31);
    low = (low << 1) | (BIT_OF[rom[at] as number] as number);
    if (bitCount(high ^ wantedHigh) + bitCount(low ^ wantedLow) <= MOST_WRONG_BITS) return true;
  }
  return false;
}

/** The share of the sketched ROM, from 0 to 1, that `rom` holds too. Undefined for a sketch with no samples. */
export function shareOfSketchIn(sketch: Uint8Array, rom: Uint8Array): number | undefined {
  const [view, count] = [viewOf(sketch), Math.floor(sketch.length / SAMPLE_BYTES)];
  let found = 0;
  for (let at = 0; at < count * SAMPLE_BYTES; at += SAMPLE_BYTES)
    if (holdsSample(rom, view.getInt32(at), view.getInt32(at + 4))) found++;
  return count === 0 ? undefined : found / count;
}
