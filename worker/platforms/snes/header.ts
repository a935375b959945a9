/** The cartridge header and the vectors, which the CPU sees from $00:FFC0. */

import { headerText, viewOf } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import type { CleanRom, Confidence } from "../contract/platform.ts";
import { countOf } from "../shared/byte-search.ts";
import {
  COPIER_HEADER_SIZE,
  COPIER_NOTE,
  requireLength,
  type SizeCheck,
  shortfall,
} from "../shared/rom-size.ts";

const BANK_SIZE = 0x8000;
const HEADER_SIZE = 0x40;
const TITLE_SIZE = 21;
export const Field = {
  MAP_MODE: 0x15,
  CHIPS: 0x16,
  ROM_SIZE: 0x17,
  COMPLEMENT: 0x1c,
  CHECKSUM: 0x1e,
  RESET: 0x3c,
} as const;
/** Where the CPU sees `Field.CHIPS`. */
export const CARTRIDGE_TYPE = 0xffc0 + Field.CHIPS;
const LARGEST_SIZE_CODE = 13;
/** These are CLC and XCE, with which a game leaves emulation mode soon after reset. */
const ENTER_NATIVE_MODE = [0x18, 0xfb];
const START_UP_BYTES = 32;

/** LoROM, HiROM, ExHiROM and ExLoROM: where $00:8000 is in the file, and the map modes that put it there. */
const LAYOUTS = [
  { bankStart: 0x000000, isLoRom: true, modes: [0x20, 0x22, 0x23] },
  { bankStart: 0x008000, isLoRom: false, modes: [0x21, 0x2a] },
  { bankStart: 0x408000, isLoRom: false, modes: [0x25] },
  { bankStart: 0x400000, isLoRom: true, modes: [0x20, 0x22] },
];
export const FAST_ROM = 0x10;
const SRTC_CHIPS = 0x55;
const RANKS: Confidence[] = ["certain", "likely", "possible"];

export interface Header {
  confidence: Confidence;
  /** The file without its copier header. */
  body: Uint8Array;
  fields: Uint8Array;
  /** Whether the ROM fills only the upper half of each bank. */
  isLoRom: boolean;
}

function readHeader(body: Uint8Array, layout: (typeof LAYOUTS)[number]): Header | undefined {
  const { bankStart, isLoRom, modes } = layout;
  const bank = body.subarray(bankStart, bankStart + BANK_SIZE);
  if (bank.length < BANK_SIZE) return undefined;
  const fields = bank.subarray(-HEADER_SIZE);
  const view = viewOf(fields);
  const entry = view.getUint16(Field.RESET, true) - BANK_SIZE;
  if (entry < 0) return undefined;
  const modeFits = modes.includes(view.getUint8(Field.MAP_MODE) & ~FAST_ROM);
  const sumsPair = view.getUint16(Field.CHECKSUM, true) + view.getUint16(Field.COMPLEMENT, true) === 0xffff;
  if (modeFits && sumsPair) return { confidence: "certain", body, fields, isLoRom };
  const startUp = bank.subarray(entry, entry + START_UP_BYTES);
  const goesNative = countOf(startUp, ENTER_NATIVE_MODE) > 0;
  const hasTitle = fields.subarray(0, TITLE_SIZE).every((byte) => byte >= 0x20 && byte < 0x7f);
  const sizeFits = view.getUint8(Field.ROM_SIZE) <= LARGEST_SIZE_CODE;
  return {
    confidence: goesNative || (modeFits && hasTitle && sizeFits) ? "likely" : "possible",
    body,
    fields,
    isLoRom,
  };
}

/** Finds the most plausible header, with or without a copier header before it. The file's size only breaks a tie. */
export function findHeader(file: Uint8Array): Header | undefined {
  const stripped = file.subarray(COPIER_HEADER_SIZE);
  const sizeSuggestsCopier = file.length % 1024 === COPIER_HEADER_SIZE;
  const bodies = sizeSuggestsCopier ? [stripped, file] : file.length % 1024 === 0 ? [file] : [file, stripped];
  return bodies
    .flatMap((body) => LAYOUTS.flatMap((layout) => readHeader(body, layout) ?? []))
    .sort((a, b) => RANKS.indexOf(a.confidence) - RANKS.indexOf(b.confidence))[0];
}

/** `chips` is the header's cartridge type. Its high digit tells which coprocessor. */
export function hasCoprocessor(chips: number): boolean {
  return (chips & 0xf) >= 3;
}

export function hasSrtc(rom: Uint8Array): boolean {
  return findHeader(rom)?.fields[Field.CHIPS] === SRTC_CHIPS;
}

export function detectSnes(file: Uint8Array): Confidence {
  return findHeader(file)?.confidence ?? "no";
}

/** Many whole ROMs are smaller than their header says, so only a filled-in checksum shows a loss. */
function checkSize({ body, fields, confidence }: Header): SizeCheck {
  const view = viewOf(fields);
  const code = view.getUint8(Field.ROM_SIZE);
  const declared = 1024 << code;
  if (code > LARGEST_SIZE_CODE || body.length >= declared) return { notes: [] };
  const { notes } = shortfall(body.length, declared);
  // The header rounds the size up to a power of two.
  if (body.length > declared / 2) return { notes: body.length % BANK_SIZE === 0 ? [] : notes };
  const checksum = view.getUint16(Field.CHECKSUM, true);
  const isFilledIn = confidence === "certain" && checksum !== 0 && checksum !== 0xffff;
  return { notes, isShort: isFilledIn && body.reduce((sum, byte) => (sum + byte) & 0xffff, 0) !== checksum };
}

export function cleanSnes(file: Uint8Array): CleanRom {
  requireLength(
    file,
    BANK_SIZE,
    "SNES ROM",
    `its first bank, which ends with the header, needs ${BANK_SIZE}`,
  );
  const header = findHeader(file);
  if (!header) {
    throw new CallError(
      "This file has no SNES reset vector at $7FFC (LoROM), $FFFC (HiROM) or $40FFFC (ExHiROM). It is cut off, or the linker's layout is wrong.",
    );
  }
  const { body, fields } = header;
  const { notes, isShort } = checkSize(header);
  if (body !== file) notes.unshift(COPIER_NOTE);
  const title = headerText(fields, 0, TITLE_SIZE);
  return { bytes: body.slice(), extension: "sfc", ...(title && { title }), notes, isShort };
}
