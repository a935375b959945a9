/** Reads and replaces the blocks of a ROM that the console's own routines unpack. */

import { equalBytes } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import { formatAddress, hexDigits } from "../../base/hex.ts";
import { type Compression, pack, tryUnpack, type Unpacked } from "../../formats/compression/block.ts";
import type { WorkingCopy } from "./working-copy.ts";

/** The BIOS reads a block's header as one word. */
export const BLOCK_ALIGNMENT = 4;

/** `true` stands for the format of the block that is there. */
export type PackedArgument = boolean | Compression["name"];

export type Block = Unpacked & { compression: Compression };

export function compressionsOf({ layout, timeline }: WorkingCopy, packed: PackedArgument): Compression[] {
  const known = layout.compressions?.filter(({ name }) => packed === true || packed === name) ?? [];
  if (known.length > 0) return known;
  throw new CallError(
    `The ${timeline.emulator.platform.name} has no packed format of its own, so each game has its own. Leave "packed" out.`,
  );
}

function tryBlockAt(rom: Uint8Array, offset: number, compressions: Compression[]): Block | string {
  const compression = compressions.find(({ type }) => type === rom[offset]);
  if (!compression) {
    const types = compressions.map(({ name, type }) => `0x${hexDigits(type)} (${name})`);
    return `it starts with 0x${hexDigits(rom[offset] ?? 0)}, and not ${types.join(" or ")}`;
  }
  const unpacked = tryUnpack(compression, rom.subarray(offset));
  return typeof unpacked === "string" ? unpacked : { ...unpacked, compression };
}

export function blockAt(copy: WorkingCopy, offset: number, packed: PackedArgument): Block {
  const block = tryBlockAt(copy.bytes, offset, compressionsOf(copy, packed));
  if (typeof block !== "string") return block;
  throw new CallError(
    `There is no packed block at offset ${formatAddress(offset)}: ${block}. Op "find" with "packed" lists the blocks.`,
  );
}

/** The bytes of a block from `skip` on. */
export function partOfBlock({ bytes }: Block, skip: number, length = bytes.length): Uint8Array {
  if (skip < bytes.length) return bytes.subarray(skip, skip + length);
  throw new CallError(
    `The block unpacks to ${bytes.length} bytes, so there are none after a "skip" of ${skip}.`,
  );
}

/** A block's length, with the zeros that pad it to a whole word. */
function paddedLength(rom: Uint8Array, offset: number, { packedLength }: Block): number {
  const padding = rom.subarray(
    offset + packedLength,
    offset + Math.ceil(packedLength / BLOCK_ALIGNMENT) * BLOCK_ALIGNMENT,
  );
  return packedLength + (padding.every((byte) => byte === 0) ? padding.length : 0);
}

/** The space that a block has. One that an edit has shortened keeps the original's, until something else is put there. */
function spaceOf({ bytes, base, layout }: WorkingCopy, offset: number, block: Block) {
  const original = tryBlockAt(base.bytes, offset, layout.compressions ?? []);
  const own = { length: paddedLength(bytes, offset, block), rom: bytes, isVramSafe: block.isVramSafe };
  if (typeof original === "string") return own;
  const length = paddedLength(base.bytes, offset, original);
  const restOf = (rom: Uint8Array) => rom.subarray(offset + block.packedLength, offset + length);
  const isVramSafe = block.isVramSafe && original.isVramSafe;
  const isKept = length >= block.packedLength && equalBytes(restOf(bytes), restOf(base.bytes));
  return isKept ? { length, rom: base.bytes, isVramSafe } : { ...own, isVramSafe };
}

interface Repacked {
  /** The block and, if it fits, what the rest of its space is to hold. */
  bytes: Uint8Array;
  /** The block that it replaces. */
  old: Block | undefined;
  fields: { packed: string; length: number; unpackedLength: number; room: number | undefined };
  notes: string[];
}

/**
 * With `packed: true`, `content` replaces that much of the block from `skip` on. With a format's name, it is the whole of
 * a new block.
 */
export function repack(
  copy: WorkingCopy,
  offset: number,
  content: Uint8Array,
  { packed, skip, length }: { packed: PackedArgument; skip: number; length?: number },
): Repacked {
  const found =
    packed === true
      ? blockAt(copy, offset, true)
      : tryBlockAt(copy.bytes, offset, compressionsOf(copy, true));
  const old = typeof found === "string" ? undefined : found;
  const kept = packed === true ? old : undefined;
  const compression = kept?.compression ?? (compressionsOf(copy, packed)[0] as Compression);
  const keptBytes = kept?.bytes ?? new Uint8Array();
  if (skip > keptBytes.length)
    throw new CallError(
      `A "skip" of ${skip} would leave a gap, as the block has ${keptBytes.length} bytes to keep.`,
    );
  if (!old && offset % BLOCK_ALIGNMENT !== 0)
    throw new CallError(
      `A packed block must start at a multiple of ${BLOCK_ALIGNMENT}, which ${formatAddress(offset)} is not.`,
    );
  const whole = new Uint8Array(Math.max(keptBytes.length, skip + content.length));
  whole.set(keptBytes);
  whole.set(content, skip);

  const space = old && spaceOf(copy, offset, old);
  const room = length ?? space?.length;
  const safe = pack(compression, whole);
  // A game that shipped a block which is not safe for VRAM unpacks it to other RAM.
  const mayBeUnsafe = space?.isVramSafe === false && safe.length > (room ?? safe.length);
  const block = mayBeUnsafe ? pack(compression, whole, false) : safe;
  const rest = space?.rom.subarray(offset + block.length, offset + Math.min(space.length, room ?? 0)) ?? [];
  const bytes = new Uint8Array(block.length + rest.length);
  bytes.set(block);
  bytes.set(rest, block.length);
  const notes = [
    old &&
      old.bytes.length < whole.length &&
      `It unpacked to ${old.bytes.length} bytes before, and the game may have no room for more.`,
    old &&
      old.bytes.length > whole.length &&
      `It unpacked to ${old.bytes.length} bytes before. To keep the rest, give "packed": true.`,
    old &&
      old.compression !== compression &&
      `It was ${old.compression.name} before, and the game's call of the BIOS must match.`,
  ];
  return {
    bytes,
    old,
    fields: { packed: compression.name, length: block.length, unpackedLength: whole.length, room },
    notes: notes.filter((note) => typeof note === "string"),
  };
}
