/** Stores only the blocks that a game has changed on the medium that holds it, so that its saves hold no ROM. */
import { concatBytes } from "@noble/hashes/utils.js";
import { equalBytes, viewOf } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import { crc32 } from "../patches/checked.ts";
import { littleEndian } from "./save-parts.ts";

export const BLOCK_SIZE = 256;
/** An index and a checksum of 32 bits each, then the bytes. */
const ENTRY_SIZE = 8 + BLOCK_SIZE;

export interface ChangedBlock {
  index: number;
  /** The CRC of the block before the game wrote to it, which tells whether another build has the same bytes there. */
  baseCrc: number;
  bytes: Uint8Array;
}

export function blockAt(medium: Uint8Array, index: number): Uint8Array {
  return medium.subarray(index * BLOCK_SIZE, (index + 1) * BLOCK_SIZE);
}

export function differingBlocks(a: Uint8Array, b: Uint8Array): number[] {
  const indices: number[] = [];
  for (let index = 0; (index + 1) * BLOCK_SIZE <= Math.min(a.length, b.length); index++)
    if (!equalBytes(blockAt(a, index), blockAt(b, index))) indices.push(index);
  return indices;
}

export function changedBlock(base: Uint8Array, written: Uint8Array, index: number): ChangedBlock {
  return { index, baseCrc: crc32(blockAt(base, index)), bytes: blockAt(written, index) };
}

export function fitsBase(base: Uint8Array, { index, baseCrc }: ChangedBlock): boolean {
  return (index + 1) * BLOCK_SIZE <= base.length && crc32(blockAt(base, index)) === baseCrc;
}

export function withBlocks(base: Uint8Array, blocks: ChangedBlock[]): Uint8Array {
  const medium = base.slice();
  for (const { index, bytes } of blocks)
    blockAt(medium, index).set(bytes.subarray(0, blockAt(medium, index).length));
  return medium;
}

export function encodeBlocks(blocks: ChangedBlock[]): Uint8Array {
  const bytes = new Uint8Array(4 + blocks.length * ENTRY_SIZE);
  bytes.set(littleEndian(blocks.length));
  for (const [at, block] of blocks.entries())
    bytes.set(concatBytes(littleEndian(block.index, block.baseCrc), block.bytes), 4 + at * ENTRY_SIZE);
  return bytes;
}

/** `rest` is whatever follows the blocks. */
export function decodeBlocks(bytes: Uint8Array): { blocks: ChangedBlock[]; rest: Uint8Array } {
  const view = viewOf(bytes);
  const count = bytes.length < 4 ? Number.POSITIVE_INFINITY : view.getUint32(0, true);
  if (4 + count * ENTRY_SIZE > bytes.length)
    throw new CallError("This save is damaged, or is another game's.");
  const blocks = Array.from({ length: count }, (_, entry) => {
    const at = 4 + entry * ENTRY_SIZE;
    const [index, baseCrc] = [view.getUint32(at, true), view.getUint32(at + 4, true)];
    return { index, baseCrc, bytes: bytes.subarray(at + 8, at + ENTRY_SIZE) };
  });
  return { blocks, rest: bytes.subarray(4 + count * ENTRY_SIZE) };
}
