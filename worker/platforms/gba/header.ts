/** The 192-byte cartridge header, as GBATEK describes it. */

import { headerText, holds } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import { checkOptionValue } from "../../cores/libretro/option-value.ts";
import type { CleanRom, Confidence, LoadOverrides } from "../contract/platform.ts";
import { requireLength } from "../shared/rom-size.ts";
import { BOOT_OPTION, bootFromCartridge, entryOf, MULTIBOOT_ENTRY } from "./multiboot.ts";

export const LOGO = 0x04;
export const TITLE = 0xa0;
export const GAME_CODE = 0xac;
const FIXED_BYTE = 0xb2;
const FIXED_VALUE = 0x96;
export const CHECKSUM = 0xbd;
const HEADER_SIZE = 0xc0;
/** The top byte of an ARM `b` instruction. */
const BRANCH = 0xea;
/** The top four bits of an ARM instruction that has no condition. */
const ALWAYS = 0xe;
/** No multiboot program starts with this, so mGBA loads the ROM as a cartridge. */
const ENDLESS_LOOP = [0xfe, 0xff, 0xff, BRANCH];
export const LOGO_START = [0x24, 0xff, 0xae, 0x51, 0x69, 0x9a, 0xa2, 0x21];

/** This is mGBA's own test. A ROM that has not been through gbafix lacks the fixed value, and has zeros for a logo. */
export function hasHeader(file: Uint8Array): boolean {
  if (file.length < HEADER_SIZE || file[3] !== BRANCH) return false;
  return file[FIXED_BYTE] === FIXED_VALUE || file.subarray(LOGO, TITLE).every((byte) => byte === 0);
}

export function complementCheck(rom: Uint8Array): number {
  return -rom.subarray(TITLE, CHECKSUM).reduce((total, byte) => total + byte, 0x19) & 0xff;
}

function isFixed(file: Uint8Array): boolean {
  return file[FIXED_BYTE] === FIXED_VALUE && file[CHECKSUM] === complementCheck(file);
}

export function detectGba(file: Uint8Array): Confidence {
  if (hasHeader(file)) return isFixed(file) ? "certain" : "likely";
  if (holds(file, LOGO, LOGO_START)) return "likely";
  return file.length >= HEADER_SIZE && (file[3] ?? 0) >> 4 === ALWAYS ? "possible" : "no";
}

/** Early homebrew has code or nothing in place of the header, which only the BIOS and mGBA's loader object to. */
export function loadOverrides(
  rom: Uint8Array,
  { [BOOT_OPTION]: boot = "guess", ...options }: Record<string, string>,
): LoadOverrides {
  checkOptionValue(BOOT_OPTION, boot, ["guess", "cartridge"]);
  const header = rom.slice(0, MULTIBOOT_ENTRY + 4);
  if (!hasHeader(rom)) [header[3], header[FIXED_BYTE]] = [BRANCH, FIXED_VALUE];
  if (boot === "cartridge" && header.length > MULTIBOOT_ENTRY + 3) header.set(ENDLESS_LOOP, MULTIBOOT_ENTRY);
  return { header: holds(rom, 0, [...header]) ? undefined : header, options };
}

export function cleanGba(file: Uint8Array): CleanRom {
  requireLength(file, HEADER_SIZE, "GBA ROM", `its header alone has ${HEADER_SIZE}`);
  if (detectGba(file) === "no") {
    throw new CallError(
      'This file has no GBA header, and does not start with ARM code. Turn an ELF into a ROM with "objcopy -O binary", then run gbafix on it.',
    );
  }
  const entry = entryOf(file);
  requireLength(file, entry + 1, "GBA ROM", `its code starts at byte ${entry}`);
  if (!hasHeader(file)) {
    const note =
      "The ROM has no valid header (a branch, then $96 at $B2), so a real console would not start.";
    return { bytes: file, extension: "gba", notes: [note], assumed: bootFromCartridge(file) };
  }
  const notes = isFixed(file)
    ? []
    : ["The header is not valid, so a real console would not start. Run gbafix."];
  const title = headerText(file, TITLE, 12);
  return { bytes: file, extension: "gba", ...(title && { title }), notes, assumed: bootFromCartridge(file) };
}
