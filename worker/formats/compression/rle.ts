/**
 * The run-length format of the GBA's BIOS. A count with its top bit set repeats the next byte 3 to 130 times, and any
 * other count is followed by 1 to 128 bytes to store.
 */

import { type Compression, endsEarly, HEADER_BYTES, type Unpacked } from "./block.ts";

const RUN = 0x80;
const [SHORTEST_RUN, LONGEST_RUN, MOST_LITERALS] = [3, 130, 128];

function walk(block: Uint8Array, size: number, output?: Unpacked): number | string {
  let at = HEADER_BYTES;
  for (let done = 0; done < size; ) {
    const count = block[at++] ?? 0;
    const isRun = count >= RUN;
    // Some packers let the last item run past the size.
    const length = Math.min(size - done, isRun ? count - RUN + SHORTEST_RUN : count + 1);
    const stored = isRun ? 1 : length;
    if (at + stored > block.length) return endsEarly(done, size);
    for (let step = 0; output && step < length; step++) {
      const source = isRun ? at : at + step;
      output.bytes[done + step] = block[source] as number;
      output.sources[done + step] = source;
    }
    at += stored;
    done += length;
  }
  return at;
}

/** Works back from the end to find, for each position, the count that leaves the fewest bytes. */
function cheapestCounts(bytes: Uint8Array): Uint8Array {
  const costs = new Uint32Array(bytes.length + 1);
  const counts = new Uint8Array(bytes.length);
  for (let at = bytes.length - 1, run = 0; at >= 0; at--) {
    run = bytes[at] === bytes[at + 1] ? Math.min(run + 1, LONGEST_RUN) : 1;
    let least = Number.POSITIVE_INFINITY;
    const consider = (cost: number, count: number) => {
      if (cost > least) return;
      least = cost;
      counts[at] = count;
    };
    for (let length = Math.min(MOST_LITERALS, bytes.length - at); length > 0; length--)
      consider(1 + length + (costs[at + length] as number), length - 1);
    for (let length = SHORTEST_RUN; length <= run; length++)
      consider(2 + (costs[at + length] as number), RUN + length - SHORTEST_RUN);
    costs[at] = least;
  }
  return counts;
}

function encode(bytes: Uint8Array): number[] {
  const counts = cheapestCounts(bytes);
  const packed: number[] = [];
  for (let at = 0; at < bytes.length; ) {
    const count = counts[at] as number;
    packed.push(count, ...bytes.subarray(at, at + (count >= RUN ? 1 : count + 1)));
    at += count >= RUN ? count - RUN + SHORTEST_RUN : count + 1;
  }
  return packed;
}

export const rle: Compression = { name: "rle", type: 0x30, walk, encode };
