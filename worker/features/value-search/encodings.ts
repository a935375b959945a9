/** The ways in which a game can keep a number that it shows. */

import type { MemoryReader, ValueFormat } from "../../base/memory/reader.ts";

export interface Encoding {
  format: ValueFormat;
  /** How many bytes hold the number. */
  size: number;
  isHighFirst: boolean;
  /** The distance between those bytes, which is 2 in a tile map of words and 4 in a table of sprites. */
  stride: number;
  /** The screen shows the number times this, rounded down. With -1, the game counts the other way. */
  scale: number;
  /** How far apart the bytes of two neighbouring digits are, such as 2 where each digit is two tiles. */
  step: number;
  /** How unusual it is, in bits. */
  cost: number;
}

/** An encoding at a place. `bias` is added to the number before it is stored or, for `digits`, to each digit. */
export interface Reading {
  encoding: Encoding;
  offset: number;
  bias: number;
}

const MOST_DIGITS = 8;
const MOST_BYTES = 4;
const ASCII_ZERO = 0x30;
const RADIX = { unsigned: 256, signed: 256, bcd: 100, digits: 10 };

/** Each scale, stride and step with its cost. The Atari 2600 keeps pointers to glyphs of 5 or 8 lines. */
const SCALES = [
  [1, 0],
  [10, 1.5],
  [100, 2],
  [1 / 10, 4],
  [1 / 100, 4],
  [-1, 2],
] as const;
const STRIDES = [
  [1, 0],
  [2, 1],
  [4, 2],
  [8, 3],
] as const;
const STEPS = [
  [1, 0],
  [2, 2],
  [4, 3],
  [5, 4],
  [8, 3],
] as const;

/** The number that is stored for one that is shown. For a scale below 1 it is the least of several. */
const storedFor = (shown: number, scale: number) =>
  scale < 1 && scale > 0 ? shown * Math.round(1 / scale) : shown / scale;

export const capacityOf = ({ format, size }: Encoding): number => RADIX[format] ** size;

export const lengthOf = ({ size, stride }: Encoding): number => (size - 1) * stride + 1;

/** Where the byte of a rank is, with 0 the least significant. */
export function offsetOfByte({ size, stride, isHighFirst }: Encoding, offset: number, rank: number): number {
  return offset + stride * (isHighFirst ? size - 1 - rank : rank);
}

export function offsetsOf({ encoding, offset }: Reading): number[] {
  return Array.from({ length: encoding.size }, (_, rank) => offsetOfByte(encoding, offset, rank));
}

/** Lists the encodings that could hold all the values. */
export function encodingsFor(values: number[], endian: MemoryReader["endian"]): Encoding[] {
  const isSigned = values.some((value) => value < 0);
  const formats: ValueFormat[] = isSigned ? ["signed"] : ["unsigned", "bcd", "digits"];
  const all: Encoding[] = [];
  for (const [scale, scaleCost] of SCALES) {
    if (scale > 1 && values.some((value) => value % scale !== 0)) continue;
    const largest = Math.max(...values.map((value) => Math.abs(storedFor(value, scale))));
    for (const format of formats) {
      const isDigits = format === "digits";
      if (scale < 1 && format !== "unsigned" && (isDigits || scale < 0)) continue;
      for (let size = 1, least = 0; size <= (isDigits ? MOST_DIGITS : MOST_BYTES); size++) {
        if (largest >= RADIX[format] ** size / (isSigned ? 2 : 1) + Number(isSigned)) continue;
        least ||= size;
        for (const isHighFirst of size > 1 ? [true, false] : [true]) {
          const isUsualOrder = size === 1 || isHighFirst === (isDigits || endian === "big");
          const orderCost = isUsualOrder ? 0 : format === "unsigned" ? 2 : 0.5;
          const cost = scaleCost + orderCost + (format === "bcd" || isDigits ? 0.5 : 0) + size / 100;
          // Spare leading digits are of interest only where the game may carry into them.
          const isSpare = size > least;
          const strides = isDigits && size > 1 && !isSpare ? STRIDES : STRIDES.slice(0, 1);
          const steps = isDigits && !isSpare ? STEPS : STEPS.slice(0, 1);
          for (const [stride, strideCost] of strides)
            for (const [step, stepCost] of steps)
              all.push({
                format,
                size,
                isHighFirst,
                stride,
                scale,
                step,
                cost: cost + strideCost + stepCost,
              });
        }
      }
    }
  }
  return all;
}

/** How unusual a bias is, in bits. Any byte that moved by the right amount fits some bias, so most cost much. */
export function costOfBias({ format, size, scale }: Encoding, bias: number, digitsShown: number): number {
  if (format === "digits") {
    if (size > digitsShown) return bias === 0 ? 0 : Number.POSITIVE_INFINITY;
    return bias === 0 ? 0 : bias === ASCII_ZERO ? 2 : size === 1 ? 7 : 4;
  }
  if (bias === 0 && scale > 0) return 0;
  if (scale > 0 && scale < 1) return Number.POSITIVE_INFINITY;
  if (Math.abs(bias) === 1 && scale > 0) return bias < 0 ? 2 : 2.5;
  if (format === "bcd") return Number.POSITIVE_INFINITY;
  return size === 1 ? 6.5 : Math.abs(bias) < 256 ? 8 : Number.POSITIVE_INFINITY;
}

/** Reads a binary or BCD number. It is NaN where a byte is not BCD. */
function numberAt(bytes: Uint8Array, offset: number, encoding: Encoding): number {
  const { format, size } = encoding;
  let number = 0;
  for (let rank = size - 1; rank >= 0; rank--) {
    const byte = bytes[offsetOfByte(encoding, offset, rank)] as number;
    if (format !== "bcd") number = number * 256 + byte;
    else number = byte > 0x99 || (byte & 15) > 9 ? Number.NaN : number * 100 + (byte >> 4) * 10 + (byte & 15);
  }
  return format === "signed" && number >= 256 ** size / 2 ? number - 256 ** size : number;
}

/** Reads digits, with blanks before or after them. The blanks must all be the same byte. */
function digitsAt(bytes: Uint8Array, offset: number, encoding: Encoding, bias: number): number {
  let [number, count, blank, hasEnded] = [0, 0, -1, false];
  for (let rank = encoding.size - 1; rank >= 0; rank--) {
    const byte = bytes[offsetOfByte(encoding, offset, rank)] as number;
    const digit = (byte - bias) / encoding.step;
    if (digit >= 0 && digit <= 9 && Number.isInteger(digit)) {
      if (hasEnded) return Number.NaN;
      number = number * 10 + digit;
      count++;
    } else {
      // Only text is written from the left.
      if ((blank >= 0 && (byte !== blank || (count > 0 && !hasEnded))) || (count > 0 && bias !== ASCII_ZERO))
        return Number.NaN;
      [blank, hasEnded] = [byte, count > 0];
    }
  }
  return count > 0 ? number : Number.NaN;
}

export function shownBy(bytes: Uint8Array, { encoding, offset, bias }: Reading): number {
  const { format, scale } = encoding;
  const stored =
    format === "digits" ? digitsAt(bytes, offset, encoding, bias) : numberAt(bytes, offset, encoding) - bias;
  return scale > 0 && scale < 1 ? Math.floor(stored / Math.round(1 / scale)) : stored * scale;
}

/** The bias with which these bytes might show a value. It is only a guess, for `shownBy` to check. */
export function biasFor(bytes: Uint8Array, offset: number, encoding: Encoding, shown: number): number {
  const { format, scale, step } = encoding;
  if (scale > 0 && scale < 1) return 0;
  if (format !== "digits") return numberAt(bytes, offset, encoding) - shown / scale;
  const bias = (bytes[offsetOfByte(encoding, offset, 0)] as number) - step * ((shown / scale) % 10);
  return bias >= 0 ? bias : Number.NaN;
}

/** The bytes that show a value, as `offsetsOf` orders them, or undefined if it does not fit. */
export function bytesFor({ encoding, bias }: Reading, shown: number): number[] | undefined {
  const { format, size, scale, step } = encoding;
  const capacity = capacityOf(encoding);
  const stored = storedFor(shown, scale) + (format === "digits" ? 0 : bias);
  const least = format === "signed" ? -capacity / 2 : 0;
  if (!Number.isInteger(stored) || stored < least || stored >= least + capacity) return undefined;
  return Array.from({ length: size }, (_, rank) => {
    const digit = Math.floor((stored + capacity) / RADIX[format] ** rank) % RADIX[format];
    if (format === "digits") return bias + step * digit;
    return format === "bcd" ? Math.floor(digit / 10) * 16 + (digit % 10) : digit;
  });
}

/** The least value whose top byte is not zero. A game that carries into that byte has a variable of this size. */
export function firstCarry({ encoding, bias }: Reading): number {
  const { format, size, scale } = encoding;
  const stored = format === "bcd" && size === 1 ? 10 : RADIX[format] ** (size - 1);
  return (stored - (format === "digits" ? 0 : bias)) * scale;
}
