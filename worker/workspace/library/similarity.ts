/**
 * Tells a rebuilt ROM from another game. A rebuild moves code and changes the addresses in it, so each block of one
 * ROM is looked for anywhere in the other, and counts as found if most of its bytes are the same there.
 */
import { viewOf } from "../../base/bytes.ts";
import type { CleanRom } from "../../platforms/contract/platform.ts";

const BLOCK_BYTES = 32;
const LEAST_EQUAL_BYTES = 20;
/** A block with fewer distinct values is skipped, because padding and blank tiles are in every game. */
const LEAST_VALUES = 8;
/** A larger ROM is sampled. */
const MOST_BLOCKS = 4096;
const ANCHOR_BITS = 22;

/** `docs/reference/figures.md` has the measurements behind these. */
const LEAST_KEPT = { sameTitle: 0.85, otherTitle: 0.97 };
const LEAST_INHERITED = 0.3;

function tellingBlocks(rom: Uint8Array): number[] {
  const step = BLOCK_BYTES * Math.ceil(rom.length / BLOCK_BYTES / MOST_BLOCKS);
  const starts: number[] = [];
  for (let at = 0; at + BLOCK_BYTES <= rom.length; at += step)
    if (new Set(rom.subarray(at, at + BLOCK_BYTES)).size >= LEAST_VALUES) starts.push(at);
  return starts;
}

const slotOf = (word: number) => Math.imul(word, 0x9e3779b1) >>> (32 - ANCHOR_BITS);

/** The share of `rom`, from 0 to 1, that `other` holds too. */
function shareFoundIn(rom: Uint8Array, other: Uint8Array): number {
  const blocks = tellingBlocks(rom);
  const [words, otherWords] = [viewOf(rom), viewOf(other)];
  // A block is compared wherever the other ROM has four of its bytes in a row.
  const anchors = new Map<number, { block: number; offset: number }[]>();
  const mayBeAnchor = new Uint8Array(1 << ANCHOR_BITS);
  for (const block of blocks) {
    for (let offset = 0; offset + 4 <= BLOCK_BYTES; offset++) {
      if (new Set(rom.subarray(block + offset, block + offset + 4)).size < 3) continue;
      const word = words.getInt32(block + offset);
      if (!anchors.has(word)) anchors.set(word, []);
      anchors.get(word)?.push({ block, offset });
      mayBeAnchor[slotOf(word)] = 1;
    }
  }
  const found = new Set<number>();
  const isAt = (block: number, start: number) => {
    let equal = 0;
    for (let at = 0; at < BLOCK_BYTES; at++) if (rom[block + at] === other[start + at]) equal++;
    return equal >= LEAST_EQUAL_BYTES;
  };
  for (let at = 0; at + 4 <= other.length; at++) {
    const word = otherWords.getInt32(at);
    const waiting = mayBeAnchor[slotOf(word)] ? anchors.get(word) : undefined;
    if (!waiting) continue;
    for (const { block, offset } of waiting)
      if (!found.has(block) && isAt(block, at - offset)) found.add(block);
    if (waiting.every(({ block }) => found.has(block))) anchors.delete(word);
  }
  return found.size / Math.max(blocks.length, 1);
}

/**
 * Returns the share of `older` that is still in `newer`, or 0 unless `newer` is plainly a rebuild. Games made with one
 * library share much code, so nearly all of the older ROM must remain, and must make up a fair part of the newer.
 */
export function rebuildSimilarity(older: CleanRom, newer: CleanRom): number {
  const kept = shareFoundIn(older.bytes, newer.bytes);
  const least = older.title === newer.title ? LEAST_KEPT.sameTitle : LEAST_KEPT.otherTitle;
  return kept >= least && shareFoundIn(newer.bytes, older.bytes) >= LEAST_INHERITED ? kept : 0;
}
