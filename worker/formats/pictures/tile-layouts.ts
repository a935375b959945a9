/** Where each bit of a tile is, in the terms of MAME's `gfx_layout`, so that one can be copied from a driver. */
import { CallError, quote } from "../../base/errors.ts";
import { parseNumber } from "../../base/expressions/address.ts";

/** A number of bits, or a fraction of the data plus bits: "1/2+4" or "RGN_FRAC(1,2)+4". */
export type BitOffset = number | string;

/** Bit 0 is the top bit of the first byte. A pixel's bit is at tile * increment + plane + y + x. */
export interface TileLayout {
  width: number;
  height: number;
  /** The most significant plane comes first. */
  planes: BitOffset[];
  x: BitOffset[];
  y: BitOffset[];
  increment: number;
  /** A number of tiles, or the fraction of the data that they step through. By default, as many as fit. */
  total?: BitOffset | undefined;
}

const FRACTION = /^(?:RGN_FRAC\((\d+),(\d+)\)|(\d+)\/(\d+))(?:\+(.+))?$/i;

export function resolveOffset(offset: BitOffset, size: number): { bits: number; isFraction: boolean } {
  const text = String(offset).replace(/\s/g, "");
  const match = FRACTION.exec(text);
  const [over, under] = match ? [Number(match[1] ?? match[3]), Number(match[2] ?? match[4])] : [0, 1];
  const extra = parseNumber(match ? (match[5] ?? "0") : text);
  if (extra !== undefined && extra >= 0 && under > 0 && over <= under)
    return { bits: Math.floor((size * 8 * over) / under) + extra, isFraction: match !== null };
  throw new CallError(
    `${quote(String(offset))} is not a bit offset. Give a number, or a fraction of the data such as "1/2+4".`,
  );
}

function steps(count: number, start: number, step: number): number[] {
  return Array.from({ length: count }, (_, index) => start + index * step);
}

function square(planes: number[], x: number[], y: number[]): TileLayout {
  return { width: x.length, height: y.length, planes, x, y, increment: x.length * y.length * planes.length };
}

const ROW = steps(8, 0, 1);

/** Two planes take turns by rows, and each further pair follows 16 bytes on. */
function pairedPlanes(depth: number): TileLayout {
  const planes = steps(depth / 2, 0, 128).flatMap((pair) => [pair, pair + 8]);
  return square(planes.reverse(), ROW, steps(8, 0, 16));
}

/** A pixel's bits lie side by side, the left pixel in the high bits. */
function packed(side: number, depth: number): TileLayout {
  return square(steps(depth, 0, 1), steps(side, 0, depth), steps(side, 0, side * depth));
}

const nibbles = (...starts: number[]) => starts.flatMap((start) => steps(4, start, 1));

export const TILE_LAYOUTS = {
  "1bpp": packed(8, 1),
  nes: square([64, 0], ROW, steps(8, 0, 8)),
  gb: pairedPlanes(2),
  snes2: pairedPlanes(2),
  snes4: pairedPlanes(4),
  snes8: pairedPlanes(8),
  // This is the layout in video memory, where the map has the even bytes.
  snesMode7: { ...square(steps(8, 8, 1), steps(8, 0, 16), steps(8, 0, 128)), increment: 1024 },
  sms: square([24, 16, 8, 0], ROW, steps(8, 0, 32)),
  genesis: packed(8, 4),
  genesisInterlaced: square(steps(4, 0, 1), steps(8, 0, 4), steps(16, 0, 32)),
  gba4: { ...packed(8, 4), x: [4, 0, 12, 8, 20, 16, 28, 24] },
  gba8: packed(8, 8),
  pce: pairedPlanes(4),
  // A row is a little-endian word, with the left pixel in bit 15.
  pceSprite: square([768, 512, 256, 0], [...steps(8, 8, 1), ...ROW], steps(16, 0, 16)),
  pacman: square([0, 4], nibbles(64, 0), steps(8, 0, 8)),
  pacmanSprite: square([0, 4], nibbles(64, 128, 192, 0), [...steps(8, 0, 8), ...steps(8, 256, 8)]),
  superman: square(steps(4, 0, 8), [...ROW, ...steps(8, 256, 1)], [...steps(8, 0, 32), ...steps(8, 512, 32)]),
  packed16x16: packed(16, 4),
} satisfies Record<string, TileLayout>;

export type TileLayoutName = keyof typeof TILE_LAYOUTS;
