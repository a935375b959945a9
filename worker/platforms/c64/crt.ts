/** The CRT cartridge format: a header, then a CHIP packet for each ROM bank. Its numbers are big-endian. */
import { CallError } from "../../calls/errors.ts";
import { headerText, holds, viewOf } from "../../media/bytes.ts";
import type { CleanRom } from "../platform.ts";

const HEADER_SIZE = 0x40;
const PACKET_HEADER_SIZE = 0x10;

export interface Chip {
  bank: number;
  address: number;
  /** Of its data, in the file. */
  offset: number;
  size: number;
}

export function isCrt(file: Uint8Array): boolean {
  return holds(file, 0, "C64 CARTRIDGE");
}

export function hardwareType(rom: Uint8Array): number {
  return viewOf(rom).getUint16(0x16);
}

/** The last one's data passes the end of a file that is cut off. */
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
  const end = last ? last.offset + last.size : Number.POSITIVE_INFINITY;
  if (end > file.length || holds(file, end, "CHIP")) {
    throw new CallError(
      `This C64 cartridge is cut off: its ${file.length} bytes end before a CHIP packet is complete.`,
    );
  }
  const notes = end < file.length ? [`Left out ${file.length - end} bytes after the last CHIP packet.`] : [];
  return {
    bytes: file.slice(0, end),
    extension: "crt",
    title: headerText(file, 0x20, 32) || undefined,
    notes,
  };
}
