import { sha1 } from "@noble/hashes/legacy.js";
import { hex } from "@scure/base";
import { hexDigits } from "./hex.ts";

export function sha1Hex(bytes: Uint8Array): string {
  return hex.encode(sha1(bytes));
}

/**
 * 64 bits as hex, for telling pictures and heaps apart many times faster than SHA-1 can. Callers store
 * these, so the result must never change.
 */
export function hashWords(words: Int32Array | Uint32Array, seed = 0): string {
  let low = 0x811c9dc5 ^ seed;
  let high = words.length;
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as number;
    low = Math.imul(low ^ word, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high + word, 0x85ebca6b);
    high ^= high >>> 13;
  }
  return [high, low]
    .map((half) => hexDigits(half, 8))
    .join("")
    .toLowerCase();
}
