/**
 * A save is its main part, which is what other emulators keep, and sometimes an extra part in romtab's own form:
 *
 *   main | extra | the extra's length (32 bits, little-endian) | "romtab-extra"
 *
 * The signature keeps any file that someone else made from being taken for one with an extra part.
 */
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { holds, viewOf } from "../../base/bytes.ts";

const SIGNATURE = "romtab-extra";
const TRAILER_SIZE = 4 + SIGNATURE.length;

export function joinSave(main: Uint8Array, extra: Uint8Array): Uint8Array {
  return concatBytes(main, extra, littleEndian(extra.length), utf8ToBytes(SIGNATURE));
}

export function splitSave(save: Uint8Array): { main: Uint8Array; extra?: Uint8Array } {
  const end = save.length - TRAILER_SIZE;
  if (end < 0 || !holds(save, end + 4, SIGNATURE)) return { main: save };
  const start = end - viewOf(save).getUint32(end, true);
  return start < 0 ? { main: save } : { main: save.subarray(0, start), extra: save.subarray(start, end) };
}

export function hasExtra(save: Uint8Array): boolean {
  return splitSave(save).extra !== undefined;
}

/** Encodes each word in 32 bits. */
export function littleEndian(...words: number[]): Uint8Array {
  return new Uint8Array(Uint32Array.from(words).buffer);
}
