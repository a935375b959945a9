/** Reads the iNES and NES 2.0 file formats, and hands UNIF files to `unif.ts`. */

import { holds } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { CleanRom, Confidence } from "../contract/platform.ts";
import { padded, shortfall } from "../shared/rom-size.ts";
import { regionOf } from "./region.ts";
import { cleanUnif, isUnif, unifLayout } from "./unif.ts";

const SIGNATURE = "NES\x1a";
export const HEADER_SIZE = 16;
const TRAINER_SIZE = 512;
const PRG_UNIT = 0x4000;
const CHR_UNIT = 0x2000;
/** In the original iNES format, the lowest bit of this byte means PAL. */
const TV_SYSTEM = 9;

export interface InesLayout {
  mapper: number;
  prgStart: number;
  prgSize: number;
  chrStart: number;
  chrSize: number;
  /** NES 2.0 can declare further ROMs, which are whatever follows the last bank. */
  hasMiscRom?: boolean;
}

export function isNes2(header: Uint8Array): boolean {
  return ((header[7] ?? 0) & 0x0c) === 0x08;
}

/** NES 2.0 writes a size whose high nibble is $F as an exponent and a multiplier. */
function romSize(low: number, high: number, unit: number): number {
  return high === 0xf ? 2 ** (low >> 2) * ((low & 3) * 2 + 1) : ((high << 8) | low) * unit;
}

export function inesLayout(rom: Uint8Array): InesLayout {
  if (isUnif(rom)) return unifLayout(rom);
  const [prg = 0, chr = 0, flags6 = 0, flags7 = 0] = rom.subarray(4);
  const [mapperHigh = 0, sizesHigh = 0, , , , , miscRoms = 0] = isNes2(rom) ? rom.subarray(8) : [];
  const prgStart = HEADER_SIZE + (flags6 & 4 ? TRAINER_SIZE : 0);
  // In the original iNES format, a count of 0 means 256 banks.
  const prgSize = romSize(prg, sizesHigh & 0xf, PRG_UNIT) || 256 * PRG_UNIT;
  return {
    mapper: ((mapperHigh & 0xf) << 8) | (flags7 & 0xf0) | (flags6 >> 4),
    prgStart,
    prgSize,
    chrStart: prgStart + prgSize,
    chrSize: romSize(chr, sizesHigh >> 4, CHR_UNIT),
    hasMiscRom: (miscRoms & 3) !== 0,
  };
}

export function detectInes(file: Uint8Array): Confidence {
  return holds(file, 0, SIGNATURE) || isUnif(file) ? "certain" : "no";
}

/** Old tools wrote their name into bytes 7 to 15, and byte 7 then corrupts the mapper number. */
function hasJunkInHeader(file: Uint8Array): boolean {
  if (isNes2(file)) return false;
  return ((file[7] ?? 0) & 0x0c) !== 0 || file.subarray(12, HEADER_SIZE).some((byte) => byte !== 0);
}

function cleanBanks(file: Uint8Array): CleanRom {
  if (!holds(file, 0, SIGNATURE)) {
    throw new CallError(
      'This NES ROM has no iNES header (it does not start with "NES\\x1A"), so its mapper and bank sizes are unknown. Use a copy with the 16-byte header.',
    );
  }
  const bytes = file.slice();
  const notes: string[] = [];
  if (hasJunkInHeader(file)) {
    bytes.fill(0, 7, HEADER_SIZE);
    notes.push(
      `Cleared text from bytes 7 to 15 of the iNES header; the mapper is ${inesLayout(bytes).mapper}.`,
    );
  }
  const { prgStart, prgSize, chrSize, hasMiscRom } = inesLayout(bytes);
  const size = prgStart + prgSize + chrSize;
  if (file.length <= prgStart || size > Math.max(file.length, limits.romBytes)) {
    throw new CallError(
      `This NES ROM has ${file.length} bytes, and its header says ${size} (${prgSize} of PRG and ${chrSize} of CHR). It is cut off, or the header's bank counts are wrong.`,
    );
  }
  if (file.length < size) {
    const short = shortfall(file.length, size, notes);
    if (file.length < prgStart + prgSize)
      short.notes.push("Its vectors are in the missing part, so it is unlikely to start.");
    return { bytes: padded(bytes, size), extension: "nes", ...short };
  }
  if (hasMiscRom || file.length === size) return { bytes, extension: "nes", notes };
  notes.push(`Left out ${file.length - size} bytes after the last bank.`);
  return { bytes: bytes.slice(0, size), extension: "nes", notes };
}

export function cleanInes(file: Uint8Array, name = ""): CleanRom {
  if (isUnif(file)) {
    const rom = cleanUnif(file);
    return { ...rom, assumed: regionOf(name, unifLayout(rom.bytes).isPal) };
  }
  const rom = cleanBanks(file);
  return isNes2(rom.bytes) ? rom : { ...rom, assumed: regionOf(name, rom.bytes[TV_SYSTEM] === 1) };
}
