import { concatBytes } from "@noble/hashes/utils.js";
import { holds } from "../../base/bytes.ts";
import { CallError, quote } from "../../base/errors.ts";
import { hexDigits } from "../../base/hex.ts";
import type { NamedFile } from "../../base/named-file.ts";
import { type CheckedPatch, crc32, readCheckedPatch, runBps, runUps } from "./checked.ts";
import { applyIps, IPS_SIGNATURE } from "./ips.ts";

export const COPIER_HEADER_SIZE = 512;
/** iNES, Lynx, 7800 and copier headers. */
const HEADER_SIZES = [16, 64, 128, COPIER_HEADER_SIZE];

export interface Patched {
  bytes: Uint8Array;
  notes: string[];
}

export function formatCrc(crc: number): string {
  return hexDigits(crc, 8).toLowerCase();
}

/** A copier's header is empty, or has the size in units of 8 KB, to which the Super Wild Card adds its signature. */
function usualCopierHeaders(size: number): Uint8Array[] {
  const units = [(size >> 13) & 0xff, size >> 21];
  const modes = [0x00, 0x04, 0x08, 0x0c, 0x30, 0x34, 0x38, 0x3c];
  const wildCard = modes.map((mode) => [...units, mode, 0, 0, 0, 0, 0, 0xaa, 0xbb, 4]);
  return [[], units, ...wildCard].map((start) =>
    Uint8Array.from({ length: COPIER_HEADER_SIZE }, (_, at) => start[at] ?? 0),
  );
}

function applyChecked(rom: Uint8Array, patch: CheckedPatch): Patched {
  const fits = (source: Uint8Array) =>
    source.length === patch.sourceSize && crc32(source) === patch.sourceCrc;
  if (fits(rom)) return { bytes: patch.applyTo(rom), notes: [] };

  const extra = rom.length - patch.sourceSize;
  if (HEADER_SIZES.includes(extra) && fits(rom.subarray(extra))) {
    const bytes = concatBytes(rom.subarray(0, extra), patch.applyTo(rom.subarray(extra)));
    return { bytes, notes: [`It was made for the ROM without its ${extra}-byte header.`] };
  }
  const body =
    extra === 0 && rom.length % 1024 === COPIER_HEADER_SIZE ? rom.subarray(COPIER_HEADER_SIZE) : rom;
  if (body.length + COPIER_HEADER_SIZE === patch.sourceSize) {
    const header = usualCopierHeaders(body.length).find((candidate) => fits(concatBytes(candidate, body)));
    const notes = ["It was made for the ROM with a copier header."];
    if (header) return { bytes: patch.applyTo(concatBytes(header, body)).slice(COPIER_HEADER_SIZE), notes };
  }
  const actual = crc32(rom);
  const already = actual === patch.targetCrc ? ". This ROM is already patched with it" : "";
  throw new CallError(
    `is for a ROM of ${patch.sourceSize} bytes with CRC-32 ${formatCrc(patch.sourceCrc)}, and this one has ${rom.length} bytes and CRC-32 ${formatCrc(actual)}${already}`,
  );
}

function applyAnyFormat(rom: Uint8Array, patch: Uint8Array): Patched {
  if (holds(patch, 0, IPS_SIGNATURE))
    return { bytes: applyIps(rom, patch), notes: ["IPS has no checksum, so the base ROM was not checked."] };
  if (holds(patch, 0, "BPS1")) return applyChecked(rom, readCheckedPatch(patch, runBps));
  if (holds(patch, 0, "UPS1")) return applyChecked(rom, readCheckedPatch(patch, runUps));
  throw new CallError("is not an IPS, BPS or UPS file");
}

/** Returns a patched copy. */
export function applyPatch(rom: Uint8Array, patch: NamedFile): Patched {
  try {
    const { bytes, notes } = applyAnyFormat(rom, patch.bytes);
    return { bytes, notes: [[`Applied ${quote(patch.name)}.`, ...notes].join(" ")] };
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    throw new CallError(`The patch ${quote(patch.name)} ${error.message}.`, error.status);
  }
}
