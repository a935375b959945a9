/** The cartridge header, from $0100 to $014F, as Pan Docs describes it. */
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { headerText, holds } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { CleanRom, Confidence } from "../contract/platform.ts";
import { padded, requireLength, roundedUp, shortfall } from "../shared/rom-size.ts";
import { CARTRIDGE_TYPE, fittingMapper, HEADER_END, MAPPERS } from "./mapper.ts";

const LOGO_SHA256 = "daf4cabdc852baa0291849203f0b41fd0b4ecd58e0d7aff4a509f5de4d7f9a2e";
const ENTRY = 0x100;
const LOGO = 0x104;
const TITLE = 0x134;
export const CGB_FLAG = 0x143;
export const SGB_FLAG = 0x146;
export const ROM_SIZE = 0x148;
export const CHECKSUM = 0x14d;
export const CGB_ONLY = 0xc0;
const LARGEST_SIZE_CODE = 8;
export const BANK_SIZE = 0x4000;
/** The entry point holds a JP or a JR, alone or after a NOP or a DI. */
const ENTRY_JUMPS = [0xc3, 0x18].flatMap((jump) => [[jump], [0x00, jump], [0xf3, jump]]);

export type Model = "gb" | "gbc";

export function usesColour(rom: Uint8Array): boolean {
  return ((rom[CGB_FLAG] ?? 0) & 0x80) !== 0;
}

function modelOf(rom: Uint8Array): Model {
  return usesColour(rom) ? "gbc" : "gb";
}

export function headerChecksum(rom: Uint8Array): number {
  return rom.subarray(TITLE, CHECKSUM).reduce((sum, byte) => (sum - byte - 1) & 0xff, 0);
}

function checksumFits(rom: Uint8Array): boolean {
  return headerChecksum(rom) === rom[CHECKSUM];
}

export function detectGameBoy(file: Uint8Array, model: Model): Confidence {
  if (file.length < HEADER_END || modelOf(file) !== model) return "no";
  const logo = file.subarray(LOGO, TITLE);
  if (bytesToHex(sha256(logo)) === LOGO_SHA256) return "certain";
  if (!ENTRY_JUMPS.some((jump) => holds(file, ENTRY, jump))) return "possible";
  if (checksumFits(file) && (file[ROM_SIZE] ?? 0) <= LARGEST_SIZE_CODE) return "certain";
  // A ROM straight from the linker has a gap where the logo goes.
  return logo.every((byte) => byte === logo[0]) ? "likely" : "possible";
}

function checkHeader(file: Uint8Array): void {
  requireLength(file, HEADER_END, "Game Boy ROM", `its header alone ends at ${HEADER_END}`);
  const type = file[CARTRIDGE_TYPE] ?? 0;
  if (!Object.values(MAPPERS).flat().includes(type)) {
    throw new CallError(
      `Gambatte cannot run cartridge type ${formatAddress(type)} (the header's byte at $0147). Its mappers are: ${Object.keys(MAPPERS).join(", ")}.`,
    );
  }
}

/** A code of 0 is also what a header holds before rgbfix has filled it in and padded the ROM. */
function declaredSize(file: Uint8Array): number {
  const code = file[ROM_SIZE] ?? 0;
  return code > 0 && code <= LARGEST_SIZE_CODE ? (2 * BANK_SIZE) << code : 0;
}

export function cleanGameBoy(file: Uint8Array, model: Model): CleanRom {
  checkHeader(file);
  const { notes, isShort } = shortfall(file.length, declaredSize(file));
  // The core drops a last bank that is not whole.
  const bytes = padded(file, Math.max(2 * BANK_SIZE, roundedUp(file.length, BANK_SIZE)));
  if (bytes.length > file.length && !isShort) {
    notes.push(`Padded the ROM from ${file.length} to ${bytes.length} bytes; it may be cut off.`);
  }
  if (!checksumFits(file)) notes.push("The header's checksum is wrong, so a real console would not start.");
  if (model === "gb" && file[CGB_FLAG] === CGB_ONLY) {
    notes.push('This ROM is for the Game Boy Color only, and "gb" runs it on the original Game Boy.');
  }
  if (model === "gbc" && modelOf(file) === "gb") {
    notes.push("This ROM has no CGB flag at $0143, so it runs as on the original Game Boy.");
  }
  const title = headerText(file, TITLE, modelOf(file) === "gbc" ? 15 : 16);
  return { bytes, extension: model, ...(title && { title }), notes, isShort, assumed: fittingMapper(bytes) };
}
