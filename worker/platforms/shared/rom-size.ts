/** A ROM that is too short still runs, with a note, because many were released that way. */

import { CallError } from "../../base/errors.ts";
import type { CleanRom } from "../contract/platform.ts";

export type SizeCheck = Pick<CleanRom, "notes" | "isShort">;

/** Copier devices put a header of their own before a dump. */
export const COPIER_HEADER_SIZE = 512;
export const COPIER_NOTE = "Left out a 512-byte copier header.";

/** Throws if a file has fewer than `least` bytes. `reason` ends the message, as in "its header alone has 192". */
export function requireLength(file: Uint8Array, least: number, what: string, reason: string): void {
  if (file.length < least)
    throw new CallError(`This ${what} is cut off: it has ${file.length} bytes, and ${reason}.`);
}

/** Adds a note if the ROM has fewer bytes than its header declares. */
export function shortfall(size: number, declared: number, notes: string[] = []): SizeCheck {
  if (size >= declared) return { notes };
  const note = `The ROM is shorter than its header says: ${size} bytes, not ${declared}. It may be cut off.`;
  return { notes: [...notes, note], isShort: true };
}

/** Adds a note if a ROM that declares no size had to be padded. */
export function padding(size: number, whole: number, notes: string[] = []): SizeCheck {
  if (size >= whole) return { notes };
  return {
    notes: [...notes, `Padded the ROM from ${size} to ${whole} bytes. It may be cut off.`],
    isShort: true,
  };
}

/** Returns a copy that is padded with $FF, which is what an unwritten chip reads as. */
export function padded(rom: Uint8Array, size: number): Uint8Array {
  const bytes = new Uint8Array(size).fill(0xff);
  bytes.set(rom);
  return bytes;
}

export function roundedUp(size: number, unit: number): number {
  return Math.ceil(size / unit) * unit;
}

/** Adds `length` bytes of $FF or more, up to a whole KB, unless the ROM would then pass `most`. */
export function grownUpTo(most: number, rom: Uint8Array, length: number): Uint8Array | undefined {
  const size = roundedUp(rom.length + length, 1024);
  return size <= most ? padded(rom, size) : undefined;
}
