/**
 * Says where each byte comes from that the BIOS unpacks. The core carries these calls out itself, so no instruction
 * shows it. GBATEK describes the formats under "BIOS Decompression Functions".
 */

import type { Compression } from "../../formats/compression/block.ts";
import {
  HEADER_BYTES,
  MOST_UNPACKED_BYTES,
  tryUnpack,
  unpackedSize,
} from "../../formats/compression/block.ts";
import { lz77 } from "../../formats/compression/lz77.ts";
import { rle } from "../../formats/compression/rle.ts";

/** For each byte that is stored, the offsets in the packed data that it comes from. */
interface Unpacking {
  sources: number[][];
  /** Whether each byte is the same as its one source. */
  isUnchanged: boolean;
}

/** Reads the packed data, and the block of settings that `BitUnPack` has. */
interface Call {
  data(offset: number): number;
  setting(offset: number): number;
}

const headerOf = ({ data }: Call) => Uint8Array.from({ length: HEADER_BYTES }, (_, at) => data(at));
const sizeOf = (call: Call) => Math.min(unpackedSize(headerOf(call)), MOST_UNPACKED_BYTES);

const repeats =
  (compression: Compression) =>
  (call: Call): Unpacking => {
    // No block is twice as long as its contents. The BIOS does not check the type.
    const block = Uint8Array.from({ length: HEADER_BYTES + 2 * sizeOf(call) + 2 }, (_, at) => call.data(at));
    block[0] = compression.type;
    const unpacked = tryUnpack(compression, block);
    return {
      sources: typeof unpacked === "string" ? [] : Array.from(unpacked.sources, (at) => [at]),
      isUnchanged: true,
    };
  };

/** A symbol comes from its leaf of the tree, and from the bits that lead there. */
function huffman(call: Call): Unpacking {
  const { data } = call;
  const [bits, root] = [data(0) & 15 || 8, HEADER_BYTES + 1];
  const sources = Array.from({ length: sizeOf(call) }, (): number[] => []);
  const start = HEADER_BYTES + 2 * (data(HEADER_BYTES) + 1);
  // The bits are in little-endian words, and are read from the top.
  for (let read = 0, node = root, done = 0; done < 8 * sources.length && node < start; read++) {
    const at = start + ((read >> 3) ^ 3);
    const [bit, parts] = [(data(at) >> (7 - (read & 7))) & 1, sources[done >> 3] as number[]];
    const isLeaf = data(node) & (0x80 >> bit);
    node = (node & ~1) + 2 * (data(node) & 0x3f) + 2 + bit;
    if (!parts.includes(at)) parts.push(at);
    if (!isLeaf) continue;
    parts.push(node);
    [node, done] = [root, done + bits];
  }
  return { sources, isUnchanged: false };
}

/** Each unit is the one before it plus a difference, and only that difference is given. */
const differences = (call: Call): Unpacking => ({
  sources: Array.from({ length: sizeOf(call) }, (_, at) => [HEADER_BYTES + at]),
  isUnchanged: false,
});

function widenedBits({ setting }: Call): Unpacking {
  const [length, from, to] = [setting(0) | (setting(1) << 8), setting(2) || 1, setting(3) || 1];
  const size = Math.min(Math.floor((length * to) / from), MOST_UNPACKED_BYTES);
  return {
    sources: Array.from({ length: size }, (_, at) => [Math.floor((at * from) / to)]),
    isUnchanged: false,
  };
}

/** The keys are the numbers of the calls. */
export const UNPACKERS: Record<number, (call: Call) => Unpacking> = {
  16: widenedBits,
  17: repeats(lz77),
  18: repeats(lz77),
  19: huffman,
  20: repeats(rle),
  21: repeats(rle),
  22: differences,
  23: differences,
  24: differences,
};
