/** Warns of tiles that are written over bytes which the game may unpack, or not use as tiles at all. */

import { equalBytes } from "../../base/bytes.ts";
import { readRegion } from "../../base/memory/bus.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import type { WorkingCopy } from "./working-copy.ts";

/** The smallest tile. Video memory holds tiles at multiples of this. */
const PIECE = 8;
const MOST_CHECKED = 0x4000;

/** Plain tiles that are in use stand in video memory just as they do in the unpatched ROM. */
export function doubtsOnTiles({ base, layout, timeline }: WorkingCopy, { offset, length }: Extent): string[] {
  const { chr } = layout.parts?.(base.bytes) ?? {};
  const { platform, bus } = timeline.emulator;
  if (!platform.video || (chr?.length && offset >= chr.offset)) return [];
  const old = base.bytes.subarray(offset, offset + Math.min(length, MOST_CHECKED));
  const piecesOf = (bytes: Uint8Array) =>
    Array.from({ length: bytes.length / PIECE }, (_, nth) => bytes.subarray(nth * PIECE, (nth + 1) * PIECE));
  const patterned = piecesOf(old).filter((piece) => piece.some((byte) => byte !== piece[0]));
  if (
    patterned.length === 0 ||
    !equalBytes(old, timeline.emulator.image.edited.subarray(offset, offset + old.length))
  )
    return [];
  const video = bus.regions.filter(({ kind }) => kind === "video").map(readRegion);
  const shown = new Set(video.flatMap(piecesOf).map(String));
  if (patterned.filter((piece) => shown.has(String(piece))).length * 2 > patterned.length) return [];
  return [
    'Most of the bytes that this replaced are not in video memory now, so they may not be plain tiles. Writing over packed data garbles all that follows it; op "undo" takes that back.',
  ];
}
