/** What the GBA BIOS's packed formats share: a header of one type byte and the unpacked size in three bytes. */

import { CallError } from "../../base/errors.ts";

export const HEADER_BYTES = 4;
/** The header could say more, but the BIOS unpacks into RAM, and the GBA's largest has this many bytes. */
export const MOST_UNPACKED_BYTES = 0x40000;

export interface Unpacked {
  bytes: Uint8Array;
  /** For each of `bytes`, where in the block its value is stored. A byte that repeats an earlier one has that one's place. */
  sources: Uint32Array;
  /** How many bytes the block has, with its header and without padding. */
  packedLength: number;
  /** False if it repeats the byte just before, which the BIOS's routine for VRAM has not stored yet. */
  isVramSafe: boolean;
}

export interface Compression {
  name: "lz77" | "rle";
  /** The first byte of a block. */
  type: number;
  /**
   * Follows the block that `block` starts with for `size` bytes, filling `output` if there is one. Returns the block's
   * length, or a clause that says what is wrong with it. It does not throw, because a search tries it all over a ROM.
   */
  walk(block: Uint8Array, size: number, output?: Unpacked): number | string;
  /** Returns what follows the header in the shortest block that holds `bytes`. */
  encode(bytes: Uint8Array, isVramSafe: boolean): number[];
}

export function unpackedSize(block: Uint8Array): number {
  return (block[1] ?? 0) | ((block[2] ?? 0) << 8) | ((block[3] ?? 0) << 16);
}

/** Returns the block's contents, or a clause that says why it is not one in this format. */
export function tryUnpack(compression: Compression, block: Uint8Array): Unpacked | string {
  const size = unpackedSize(block);
  if (block.length < HEADER_BYTES) return "its header is cut off";
  if (block[0] !== compression.type)
    return `it starts with 0x${block[0]?.toString(16)}, and not 0x${compression.type.toString(16)}`;
  if (size === 0 || size > MOST_UNPACKED_BYTES)
    return `its header gives a size of ${size} bytes, and 1 to ${MOST_UNPACKED_BYTES} fit in RAM`;
  const packedLength = compression.walk(block, size);
  if (typeof packedLength === "string") return packedLength;
  const output = {
    bytes: new Uint8Array(size),
    sources: new Uint32Array(size),
    packedLength,
    isVramSafe: true,
  };
  compression.walk(block, size, output);
  return output;
}

export function pack(compression: Compression, bytes: Uint8Array, isVramSafe = true): Uint8Array {
  const { length } = bytes;
  if (length === 0 || length > MOST_UNPACKED_BYTES)
    throw new CallError(`That is ${length} bytes, and a packed block holds 1 to ${MOST_UNPACKED_BYTES}.`);
  const header = [compression.type, length & 0xff, (length >> 8) & 0xff, length >> 16];
  return Uint8Array.from(header.concat(compression.encode(bytes, isVramSafe)));
}

export const endsEarly = (done: number, size: number) => `it ends after ${done} of its ${size} bytes`;
