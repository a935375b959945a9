/** Looks through a ROM for packed blocks. Many other bytes unpack without a fault, so a block must also look packed. */

import { viewOf } from "../../base/bytes.ts";
import { TimeSlicer } from "../../base/time-slicer.ts";
import {
  type Compression,
  MOST_UNPACKED_BYTES,
  pack,
  tryUnpack,
  unpackedSize,
} from "../../formats/compression/block.ts";
import type { AddressMap } from "../../platforms/contract/address-map.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import { BLOCK_ALIGNMENT, type Block } from "./packed.ts";
import type { WorkingCopy } from "./working-copy.ts";

/** A tile, a palette and a row of a map are each a multiple of this. */
const USUAL_UNIT = 32;
/**
 * A packer's block is at most this many times as long as the shortest. Any bytes unpack as RLE, but they waste more,
 * since even the simplest packer of RLE comes close to the shortest.
 */
const MOST_WASTE = { lz77: 1.25, rle: 1.005 };

interface FoundBlock extends Block {
  offset: number;
  /** How many aligned words of the ROM hold its address. */
  pointers: number;
}

function countPointers(rom: Uint8Array, map: AddressMap, types: number[]): Map<number, number> {
  const [counts, view] = [new Map<number, number>(), viewOf(rom)];
  for (let at = 0; at + 4 <= rom.length; at += 4) {
    const offset = map.offsetOf(view.getUint32(at, true));
    if (offset !== undefined && types.includes(rom[offset] as number))
      counts.set(offset, (counts.get(offset) ?? 0) + 1);
  }
  return counts;
}

function plausibleBlock(
  bytes: Uint8Array,
  compression: Compression,
  isPointedTo: boolean,
): Block | undefined {
  const size = unpackedSize(bytes);
  if (size < USUAL_UNIT || size > MOST_UNPACKED_BYTES || (!isPointedTo && size % USUAL_UNIT !== 0))
    return undefined;
  const length = compression.walk(bytes, size);
  if (typeof length === "string" || (!isPointedTo && length >= size)) return undefined;
  // Bytes that were never packed seldom have an item that ends just at the size.
  if (compression.walk(bytes, size + 1) === length && (!isPointedTo || compression.name === "rle"))
    return undefined;
  const block = tryUnpack(compression, bytes);
  if (typeof block === "string") return undefined;
  return length <= MOST_WASTE[compression.name] * pack(compression, block.bytes).length
    ? { ...block, compression }
    : undefined;
}

export async function* findBlocks(
  { bytes: rom, timeline }: WorkingCopy,
  compressions: Compression[],
  within: Extent,
): AsyncGenerator<FoundBlock> {
  const types = compressions.map(({ type }) => type);
  const counts = countPointers(rom, timeline.emulator.platform.addressMap(rom), types);
  const slicer = new TimeSlicer();
  const aligned = (offset: number) => Math.ceil(offset / BLOCK_ALIGNMENT) * BLOCK_ALIGNMENT;
  for (
    let offset = aligned(within.offset);
    offset < within.offset + within.length;
    offset += BLOCK_ALIGNMENT
  ) {
    const index = types.indexOf(rom[offset] as number);
    if (index < 0) continue;
    if (slicer.isDue) await slicer.yield();
    const pointers = counts.get(offset) ?? 0;
    const block = plausibleBlock(rom.subarray(offset), compressions[index] as Compression, pointers > 0);
    if (block) yield { ...block, offset, pointers };
  }
}

/** Names the format of the block that a search would find at an offset, if any. */
export async function startsBlock(copy: WorkingCopy, offset: number): Promise<string | undefined> {
  const compressions = copy.layout.compressions?.filter(({ type }) => type === copy.bytes[offset]) ?? [];
  if (compressions.length === 0) return undefined;
  for await (const block of findBlocks(copy, compressions, { offset, length: 1 }))
    return block.compression.name;
  return undefined;
}
