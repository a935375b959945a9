/** A 2600 ROM has no header: only its size, its reset vector and its code say what it is. */

import { holds, viewOf } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import type { CleanRom, Confidence } from "../contract/platform.ts";
import { countZeroPageStores } from "../shared/byte-search.ts";
import { padded, padding } from "../shared/rom-size.ts";

const KB = 1024;
const BANK_SIZE = 4 * KB;
const SIZES = [0.125, 0.25, 0.5, 1, 2, 4, 8, 12, 16, 24, 28, 29, 32, 64].map((size) => size * KB);
const USUAL_SIZES = [2, 4, 8, 16, 32, 64].map((size) => size * KB);
/** The core refuses anything from this size up. */
const TOO_LARGE = 96 * KB;
const SUPERCHARGER_LOAD = 8448;
const VSYNC = 0x00;
const WSYNC = 0x02;
const COLOURS = [0x06, 0x07, 0x08, 0x09];
/** The 7800 has MARIA's WSYNC at this address, where the 2600 has the less used HMBL. */
const MARIA_WSYNC = 0x24;

/** Dumps of DPC cartridges have 10 KB and then a varying number of extra bytes. */
function isDpc(size: number): boolean {
  return size >= 10 * KB && size <= 10 * KB + 256;
}

function isSupercharger(size: number): boolean {
  return size === 6 * KB || (size > 0 && size % SUPERCHARGER_LOAD === 0);
}

function hasCartridgeSize({ length }: Uint8Array): boolean {
  return length < TOO_LARGE && (SIZES.includes(length) || isDpc(length) || isSupercharger(length));
}

/** The cartridge answers where address bit 12 is set. A banked cartridge starts in its first bank or in its last. */
function hasResetVector(file: Uint8Array): boolean {
  const lastBankEnd = isDpc(file.length) ? 2 * BANK_SIZE : file.length;
  return [Math.min(file.length, BANK_SIZE), lastBankEnd].some((end) => {
    const vector = viewOf(file).getUint16(end - 4, true);
    return (vector & 0x1000) !== 0 && vector !== 0xffff;
  });
}

/** A game waits for each line, ends each frame and sets colours. Other 6502 code has a few such stores by chance. */
function drivesTheTia(file: Uint8Array): boolean {
  const waits = countZeroPageStores(file, WSYNC);
  const enough = 2 + Math.floor(file.length / BANK_SIZE);
  const colours = COLOURS.some((register) => countZeroPageStores(file, register) > 0);
  return (
    waits >= enough &&
    waits > countZeroPageStores(file, MARIA_WSYNC) &&
    countZeroPageStores(file, VSYNC) > 0 &&
    colours
  );
}

export function detectCartridge(file: Uint8Array): Confidence {
  if (!hasCartridgeSize(file)) return "no";
  const starts = isSupercharger(file.length) || hasResetVector(file);
  return starts && drivesTheTia(file) ? "likely" : "possible";
}

/** Pads to the next usual size if that gives a valid reset vector. Two extra bytes mean that dasm ran without -f3. */
function completed(file: Uint8Array): Uint8Array | undefined {
  const size = USUAL_SIZES.find((usual) => usual > file.length);
  if (size === undefined || SIZES.includes(file.length - 2)) return undefined;
  const bytes = padded(file, size);
  return hasResetVector(bytes) ? bytes : undefined;
}

export function cleanCartridge(file: Uint8Array): CleanRom {
  if (holds(file, 1, "ATARI7800")) {
    throw new CallError('This ROM has an Atari 7800 header. Give the platform "atari7800".');
  }
  if (file.length >= TOO_LARGE) {
    throw new CallError(
      `This Atari 2600 ROM has ${file.length} bytes, and the core runs none of 96 KB or more.`,
    );
  }
  if (!hasCartridgeSize(file)) {
    const bytes = completed(file);
    if (bytes) return { bytes, extension: "a26", ...padding(file.length, bytes.length) };
    throw new CallError(
      `This Atari 2600 ROM has ${file.length} bytes, which is no cartridge's size (usually 2, 4, 8, 12, 16, 32 or 64 KB). It is cut off, or it was not assembled as a raw image (dasm needs -f3) that ends with the vectors.`,
    );
  }
  const notes =
    isSupercharger(file.length) || hasResetVector(file)
      ? []
      : ["The reset vector does not point into the cartridge, so this ROM is unlikely to start."];
  return { bytes: file, extension: "a26", notes };
}
