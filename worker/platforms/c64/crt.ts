/** The CRT cartridge format: a header, then a CHIP packet for each ROM bank. Its numbers are big-endian. */

import { headerText, holds, viewOf } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import type { CleanRom } from "../contract/platform.ts";
import { padded, shortfall } from "../shared/rom-size.ts";

export const HEADER_SIZE = 0x40;
export const PACKET_HEADER_SIZE = 0x10;
export const [ROML, WINDOW_SIZE] = [0x8000, 0x2000];

export interface Chip {
  bank: number;
  address: number;
  /** The offset of its data in the file. */
  offset: number;
  size: number;
}

export function isCrt(file: Uint8Array): boolean {
  return holds(file, 0, "C64 CARTRIDGE");
}

export function hardwareType(rom: Uint8Array): number {
  return viewOf(rom).getUint16(0x16);
}

/** If the file is cut off, the last chip's data extends past its end. */
export function chipsOf(file: Uint8Array): Chip[] {
  const view = viewOf(file);
  const chips: Chip[] = [];
  // Some tools wrote $20 as the length of the usual header.
  let at = Math.max(view.getUint32(0x10), HEADER_SIZE);
  while (at + PACKET_HEADER_SIZE <= file.length && holds(file, at, "CHIP")) {
    const size = view.getUint16(at + 14);
    const offset = at + PACKET_HEADER_SIZE;
    chips.push({ bank: view.getUint16(at + 10), address: view.getUint16(at + 12), offset, size });
    at += Math.max(view.getUint32(at + 4), PACKET_HEADER_SIZE + size);
  }
  return chips;
}

export function cleanCrt(file: Uint8Array): CleanRom {
  const last = file.length > HEADER_SIZE ? chipsOf(file).at(-1) : undefined;
  if (!last) {
    throw new CallError(
      `This C64 cartridge is cut off: its ${file.length} bytes end before its first CHIP packet.`,
    );
  }
  const end = last.offset + last.size;
  const notes = end < file.length ? [`Left out ${file.length - end} bytes after the last CHIP packet.`] : [];
  return {
    bytes: padded(file.subarray(0, end), end),
    extension: "crt",
    title: headerText(file, 0x20, 32) || undefined,
    ...shortfall(file.length, holds(file, end, "CHIP") ? end + PACKET_HEADER_SIZE : end, notes),
  };
}

/** Detects a raw chip image without a CRT header. The KERNAL starts one that has "CBM80" after its two vectors. */
export function isBareCartridge(file: Uint8Array): boolean {
  return holds(file, 4, "\xc3\xc2\xcd80") && file.length <= 2 * WINDOW_SIZE;
}

export function cleanBareCartridge(file: Uint8Array): CleanRom {
  const size = file.length > WINDOW_SIZE ? 2 * WINDOW_SIZE : WINDOW_SIZE;
  const bytes = padded(
    new Uint8Array(HEADER_SIZE + PACKET_HEADER_SIZE),
    HEADER_SIZE + PACKET_HEADER_SIZE + size,
  );
  const [view, ascii] = [viewOf(bytes), new TextEncoder()];
  bytes.set(ascii.encode("C64 CARTRIDGE   "));
  view.setUint32(0x10, HEADER_SIZE);
  // Version 1.0, plain hardware, EXROM low, and GAME low only for 16 KB.
  bytes.set([1, 0, 0, 0, 0, size > WINDOW_SIZE ? 0 : 1], 0x14);
  bytes.set(ascii.encode("CHIP"), HEADER_SIZE);
  view.setUint32(HEADER_SIZE + 4, PACKET_HEADER_SIZE + size);
  view.setUint16(HEADER_SIZE + 12, ROML);
  view.setUint16(HEADER_SIZE + 14, size);
  bytes.set(file, HEADER_SIZE + PACKET_HEADER_SIZE);
  return { bytes, extension: "crt", notes: [`Added a CRT header for a plain ${size / 1024} KB cartridge.`] };
}
