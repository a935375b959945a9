/** The A78 file format, and the bare ROMs that it wraps. */

import { headerText, holds, viewOf } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import { dollars } from "../../base/hex.ts";
import { limits } from "../../base/limits.ts";
import type { CleanRom, Confidence } from "../contract/platform.ts";
import { countZeroPageStores } from "../shared/byte-search.ts";
import { padded, roundedUp, shortfall } from "../shared/rom-size.ts";

const SIGNATURE = "ATARI7800";
const HEADER_SIZE = 128;
export const Field = { SIGNATURE: 1, TITLE: 17, SIZE: 49, TYPE: 53, CONTROLLERS: 55 } as const;
const SIZE_UNIT = 0x1000;
export const BANK_SIZE = 0x4000;
export const LARGEST_FLAT = 0xd000;
const SUPER_GAME = 0x0002;
/** MARIA's DPPH, DPPL and CTRL, which every game must set. */
const DISPLAY_REGISTERS = [0x2c, 0x30, 0x3c];

/** Where the cartridge's bytes start in a file. */
export function bodyStart(file: Uint8Array): number {
  return holds(file, Field.SIGNATURE, SIGNATURE) ? HEADER_SIZE : 0;
}

function hasCartridgeSize(size: number): boolean {
  return size > 0 && size % (size > LARGEST_FLAT ? BANK_SIZE : SIZE_UNIT) === 0;
}

/** The BIOS wants $FF at $FFF8, and a low nibble of 3 or 7 at $FFF9, before it starts a 7800 program. */
function passesTheBios(file: Uint8Array): boolean {
  const [region, flags = 0, , , , resetPage = 0] = file.subarray(-8);
  return region === 0xff && (flags & 0x0b) === 3 && resetPage >= 0x30;
}

function setsUpMaria(file: Uint8Array): boolean {
  return DISPLAY_REGISTERS.every((register) => countZeroPageStores(file, register) > 0);
}

export function detectA78(file: Uint8Array): Confidence {
  if (bodyStart(file) > 0) return "certain";
  if (!hasCartridgeSize(file.length)) return "no";
  return passesTheBios(file) && setsUpMaria(file) ? "likely" : "possible";
}

function cleanBare(file: Uint8Array): CleanRom {
  if (file.length < LARGEST_FLAT && !hasCartridgeSize(file.length) && passesTheBios(file)) {
    // The vectors must stay at the end.
    const bytes = new Uint8Array(roundedUp(file.length, SIZE_UNIT)).fill(0xff);
    bytes.set(file, bytes.length - file.length);
    return {
      bytes,
      extension: "a78",
      notes: [`Padded the ROM's start, from ${file.length} to ${bytes.length} bytes.`],
    };
  }
  if (!hasCartridgeSize(file.length)) {
    throw new CallError(
      `This Atari 7800 ROM has no header, and ${file.length} bytes is no cartridge's size (usually 16, 32, 48, 128 or 144 KB). It is cut off, or it does not end with the vectors.`,
    );
  }
  if (file.length <= LARGEST_FLAT) return { bytes: file, extension: "a78", notes: [] };
  // Without a header the core banks only the ROMs that it knows by checksum.
  const bytes = new Uint8Array(HEADER_SIZE + file.length);
  bytes.set(new TextEncoder().encode(`\x01${SIGNATURE}`));
  viewOf(bytes).setUint32(Field.SIZE, file.length);
  viewOf(bytes).setUint16(Field.TYPE, SUPER_GAME);
  bytes.set([1, 1], Field.CONTROLLERS);
  bytes.set(file, HEADER_SIZE);
  const note = "Added a 128-byte A78 header, assuming an NTSC SuperGame cartridge with no RAM or POKEY.";
  return { bytes, extension: "a78", notes: [note] };
}

/** The core knows only a few values of the type word, and takes any other for a flat ROM. */
function coreCanMap(type: number, size: number): boolean {
  if (type > 0xff) return size <= LARGEST_FLAT || [0x01, 0x02, 0x10].includes(type >> 8);
  if (size > 0x20000) return size === 0x24000;
  return type >= 2 && type <= 11 ? size === 0x10000 || size === 0x20000 : size <= LARGEST_FLAT;
}

function cleanHeadered(file: Uint8Array): CleanRom {
  if (file.length <= HEADER_SIZE) {
    throw new CallError(`This Atari 7800 ROM is cut off: its ${file.length} bytes hold only a header.`);
  }
  const declared = viewOf(file).getUint32(Field.SIZE);
  const present = file.length - HEADER_SIZE;
  const notes: string[] = [];
  let bytes = file;
  let isShort = false;
  const sizeIsWrong =
    declared === 0 ||
    declared === file.length ||
    declared > limits.romBytes ||
    (declared !== present && hasCartridgeSize(present) && (declared < present || passesTheBios(file)));
  if (sizeIsWrong) {
    bytes = file.slice();
    viewOf(bytes).setUint32(Field.SIZE, present);
    notes.push(`Corrected the size in the A78 header from ${declared} to ${present} bytes.`);
  } else if (present < declared) {
    [bytes, isShort] = [padded(file, HEADER_SIZE + declared), true];
    notes.push(...shortfall(present, declared).notes);
  } else if (present > declared) {
    // The core puts the file's last byte at $FFFF, so anything after the vectors would shift them.
    bytes = file.slice(0, HEADER_SIZE + declared);
    notes.push(`Left out ${present - declared} bytes after the last bank.`);
  }
  const type = viewOf(bytes).getUint16(Field.TYPE);
  if (!coreCanMap(type, bytes.length - HEADER_SIZE)) {
    notes.push(
      `The core cannot map cartridge type ${dollars(type, 1)} at this size, so the ROM starts only if the core knows it by checksum.`,
    );
  }
  return { bytes, extension: "a78", title: headerText(bytes, Field.TITLE, 32) || undefined, notes, isShort };
}

export function cleanA78(file: Uint8Array): CleanRom {
  return bodyStart(file) > 0 ? cleanHeadered(file) : cleanBare(file);
}
