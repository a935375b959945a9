/** The Lynx's three kinds of file: LNX, a bare cartridge (LYX), and a BS93 program that loads into RAM. */

import { headerText, holds, viewOf } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import type { CleanRom, Confidence } from "../contract/platform.ts";
import { padded, requireLength, shortfall } from "../shared/rom-size.ts";

export const LNX_HEADER_SIZE = 64;
export const Lnx = { BLOCK_SIZES: 4, VERSION: 8, TITLE: 10, EEPROM: 60 } as const;
export const BS93_HEADER_SIZE = 10;
const Bs93 = { ADDRESS: 2, SIZE: 4, SIGNATURE: 6 } as const;
/** A cartridge is 256 blocks of one of these sizes. */
const BLOCK_SIZES = [256, 512, 1024, 2048];
export const BLOCKS = 256;
const LARGEST = 2048 * BLOCKS;
const LOADER_PIECE_SIZE = 51;
const MOST_LOADER_PIECES = 5;

export const isLnx = (file: Uint8Array) => holds(file, 0, "LYNX");
export const isBs93 = (file: Uint8Array) => holds(file, Bs93.SIGNATURE, "BS93");

/** A cartridge's first byte is the negated count of its encrypted loader's pieces. */
function loaderPieces(cartridge: Uint8Array): number {
  return 256 - (cartridge[0] ?? 0);
}

/** Returns a size in bytes. The header names a chip from the 93C46 to the 93C86, each twice as large as the last. */
export function eepromSize(rom: Uint8Array): number {
  const chip = isLnx(rom) ? (rom[Lnx.EEPROM] ?? 0) & 7 : 0;
  return chip >= 1 && chip <= 5 ? 64 << chip : 0;
}

export function detectLynx(file: Uint8Array): Confidence {
  if (isLnx(file) || isBs93(file)) return "certain";
  return file.length <= LARGEST && loaderPieces(file) <= MOST_LOADER_PIECES ? "possible" : "no";
}

/** The core decrypts the first bytes without checking them, and overruns its stack if they are not a loader. */
function checkLoader(cartridge: Uint8Array): void {
  const pieces = loaderPieces(cartridge);
  if (cartridge.length > 0 && pieces > MOST_LOADER_PIECES) {
    throw new CallError(
      "This Lynx cartridge does not start with an encrypted boot loader (a first byte from $FB to $FF). Link one in, or build a BS93 program, which needs none.",
    );
  }
  if (cartridge.length <= pieces * LOADER_PIECE_SIZE) {
    throw new CallError(
      `This Lynx ROM is cut off: its ${cartridge.length} bytes of data end inside the boot loader.`,
    );
  }
}

/** Linkers stop at the last byte in use, so a file that is smaller than its cartridge is normal. */
function cleanLnx(file: Uint8Array): CleanRom {
  checkLoader(file.subarray(LNX_HEADER_SIZE));
  const view = viewOf(file);
  const first = view.getUint16(Lnx.BLOCK_SIZES, true);
  const second = view.getUint16(Lnx.BLOCK_SIZES + 2, true);
  if (!BLOCK_SIZES.includes(first) || (second !== 0 && !BLOCK_SIZES.includes(second))) {
    throw new CallError(
      `This Lynx ROM's header gives its banks blocks of ${first} and ${second} bytes. They must be one of ${BLOCK_SIZES.join(", ")}, or 0 for no second bank.`,
    );
  }
  const title = headerText(file, Lnx.TITLE, 32) || undefined;
  if (view.getUint16(Lnx.VERSION, true) === 1) return { bytes: file, extension: "lnx", title, notes: [] };
  const bytes = file.slice();
  viewOf(bytes).setUint16(Lnx.VERSION, 1, true);
  const notes = ["Set the LNX header's version to 1, without which the core ignores the header."];
  return { bytes, extension: "lnx", title, notes };
}

/** The core takes a bare cartridge's block size from its length. */
function cleanBare(file: Uint8Array): CleanRom {
  if (file.length > LARGEST) {
    throw new CallError(
      `This Lynx ROM has ${file.length} bytes. One of more than 512 KB needs an LNX header.`,
    );
  }
  checkLoader(file);
  if (BLOCK_SIZES.includes(file.length / BLOCKS)) return { bytes: file, extension: "lyx", notes: [] };
  const blockSize = file.length > 1024 * BLOCKS ? 2048 : 1024;
  const bytes = padded(file, blockSize * BLOCKS);
  const note = `This ROM has no header and is not a whole cartridge, so it may be cut off. Padded it to ${bytes.length / 1024} KB, assuming blocks of ${blockSize} bytes.`;
  return { bytes, extension: "lyx", notes: [note] };
}

/** The size includes the header, which is loaded just below the load address. */
function cleanBs93(file: Uint8Array): CleanRom {
  const start = viewOf(file).getUint16(Bs93.ADDRESS) - BS93_HEADER_SIZE;
  const size = viewOf(file).getUint16(Bs93.SIZE);
  requireLength(file, BS93_HEADER_SIZE + 1, "Lynx program", `its header says ${size}`);
  if (start < 0 || start + size > 0x10000) {
    throw new CallError(
      `This Lynx program does not fit in RAM: its header puts ${size} bytes at address ${start + BS93_HEADER_SIZE}.`,
    );
  }
  return {
    bytes: padded(file, Math.max(size, file.length)),
    extension: "o",
    ...shortfall(file.length, size),
  };
}

export function cleanLynx(file: Uint8Array): CleanRom {
  if (isBs93(file)) return cleanBs93(file);
  return isLnx(file) ? cleanLnx(file) : cleanBare(file);
}

/** Where a BS93 program is loaded. */
export function loadAddress(rom: Uint8Array): number {
  return viewOf(rom).getUint16(Bs93.ADDRESS);
}
