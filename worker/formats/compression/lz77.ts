/**
 * The LZ77 of the GBA's BIOS. A byte of flags, read from its top bit, describes the next eight items. A 0 is one byte
 * to store. A 1 is two bytes that repeat earlier output: the length less 3 in four bits, and the distance less 1 in twelve.
 */

import { type Compression, endsEarly, HEADER_BYTES, type Unpacked } from "./block.ts";

const [SHORTEST, LONGEST, FURTHEST] = [3, 18, 4096];
/** Each item also takes one flag. */
const [LITERAL_BITS, REPEAT_BITS] = [9, 17];

function walk(block: Uint8Array, size: number, output?: Unpacked): number | string {
  let at = HEADER_BYTES;
  for (let done = 0, flags = 0, flag = 0; done < size; flag >>= 1) {
    if (flag === 0) {
      flags = block[at++] ?? 0;
      flag = 0x80;
    }
    const isRepeat = (flags & flag) !== 0;
    if (at + Number(isRepeat) >= block.length) return endsEarly(done, size);
    const first = block[at] as number;
    if (!isRepeat) {
      if (output) [output.bytes[done], output.sources[done]] = [first, at];
      at++;
      done++;
      continue;
    }
    const distance = (((first & 0xf) << 8) | (block[at + 1] as number)) + 1;
    if (distance > done)
      return `its byte ${at} repeats from ${distance} bytes back, when only ${done} are unpacked`;
    // Some packers let the last repeat run past the size.
    const end = Math.min(size, done + (first >> 4) + SHORTEST);
    if (output && distance === 1) output.isVramSafe = false;
    for (let to = done; output && to < end; to++) {
      output.bytes[to] = output.bytes[to - distance] as number;
      output.sources[to] = output.sources[to - distance] as number;
    }
    at += 2;
    done = end;
  }
  return at;
}

/**
 * Finds the longest repeat at each position. For each length in turn, equal stretches are given equal numbers, so the
 * time does not depend on how alike the bytes are.
 */
function longestRepeats(bytes: Uint8Array, nearest: number) {
  const [lengths, distances] = [new Uint8Array(bytes.length), new Uint16Array(bytes.length)];
  const stretches = Int32Array.from(bytes);
  const lastSeen = new Int32Array(bytes.length);
  for (let length = 2; length <= LONGEST; length++) {
    const numbers = new Map<number, number>();
    lastSeen.fill(-FURTHEST - 1);
    for (let at = 0; at + length <= bytes.length; at++) {
      const key = (stretches[at] as number) * 256 + (bytes[at + length - 1] as number);
      const stretch = numbers.get(key) ?? numbers.size;
      numbers.set(key, stretch);
      stretches[at] = stretch;
      if (at >= nearest) lastSeen[stretches[at - nearest] as number] = at - nearest;
      const distance = at - (lastSeen[stretch] as number);
      if (distance > FURTHEST) continue;
      lengths[at] = length;
      distances[at] = distance;
    }
  }
  return { lengths, distances };
}

/** Works back from the end to find, for each position, the length of the item that leaves the fewest bits. */
function cheapestItems(longest: Uint8Array): Uint8Array {
  const bits = new Uint32Array(longest.length + 1);
  const items = new Uint8Array(longest.length).fill(1);
  for (let at = longest.length - 1; at >= 0; at--) {
    bits[at] = LITERAL_BITS + (bits[at + 1] as number);
    for (let length = SHORTEST; length <= (longest[at] as number); length++) {
      const cost = REPEAT_BITS + (bits[at + length] as number);
      if (cost > (bits[at] as number)) continue;
      bits[at] = cost;
      items[at] = length;
    }
  }
  return items;
}

function encode(bytes: Uint8Array, isVramSafe: boolean): number[] {
  const { lengths, distances } = longestRepeats(bytes, isVramSafe ? 2 : 1);
  const items = cheapestItems(lengths);
  const packed: number[] = [];
  for (let at = 0, flagsAt = 0, flag = 0; at < bytes.length; flag >>= 1) {
    if (flag === 0) {
      flagsAt = packed.push(0) - 1;
      flag = 0x80;
    }
    const [length, back] = [items[at] as number, (distances[at] as number) - 1];
    if (length === 1) packed.push(bytes[at] as number);
    else {
      packed[flagsAt] = (packed[flagsAt] as number) | flag;
      packed.push(((length - SHORTEST) << 4) | (back >> 8), back & 0xff);
    }
    at += length;
  }
  return packed;
}

export const lz77: Compression = { name: "lz77", type: 0x10, walk, encode };
