/** The 68000's vectors, the cartridge header from $100 to $1FF, and the ways that copiers stored them. */
import { concatBytes } from "@noble/hashes/utils.js";
import { headerText, holds, viewOf } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import type { CleanRom, Confidence } from "../contract/platform.ts";
import {
  COPIER_HEADER_SIZE,
  COPIER_NOTE,
  padded,
  padding,
  requireLength,
  roundedUp,
  type SizeCheck,
  shortfall,
} from "../shared/rom-size.ts";
import { ADDRESS_MASK } from "./memory.ts";

export const Field = {
  STACK: 0,
  RESET: 4,
  CONSOLE: 0x100,
  DOMESTIC_TITLE: 0x120,
  OVERSEAS_TITLE: 0x150,
  CHECKSUM: 0x18e,
  ROM_END: 0x1a4,
} as const;
export const HEADER_END = 0x200;
const TITLE_SIZE = 48;
const SMD_BLOCK_SIZE = 0x4000;
const RAM_START = 0xe00000;
/** SGDK pads a ROM to a multiple of this, and declares 1 MB whatever its size. */
const SGDK_UNIT = 0x20000;

/** Each block has its odd bytes in its first half, and its even bytes in its second. */
function deinterleave(body: Uint8Array): Uint8Array {
  return body.map((_, at) => {
    const within = at % SMD_BLOCK_SIZE;
    return body[at - within + (within >> 1) + (at & 1 ? 0 : SMD_BLOCK_SIZE / 2)] ?? 0;
  });
}

const ORDERS = [
  { decode: (body: Uint8Array) => body.slice(), unit: 1, notes: [] },
  { decode: deinterleave, unit: SMD_BLOCK_SIZE, notes: ["Undid the interleaving of the SMD format."] },
  {
    decode: (body: Uint8Array) => body.map((_, at) => body[at ^ 1] ?? 0),
    unit: 2,
    notes: ["Swapped the bytes of each word into the console's order."],
  },
];
const FORMATS = [0, COPIER_HEADER_SIZE].flatMap((start) => ORDERS.map((order) => ({ start, ...order })));

function findFormat(file: Uint8Array): (typeof FORMATS)[number] | undefined {
  return FORMATS.find(({ start, decode }) => {
    const head = decode(file.subarray(start, start + SMD_BLOCK_SIZE));
    return holds(head, Field.CONSOLE, "SEGA") || holds(head, Field.CONSOLE, " SEGA");
  });
}

export function addressAt(rom: Uint8Array, field: number): number {
  return viewOf(rom).getUint32(field) & ADDRESS_MASK;
}

function vectorsFit(rom: Uint8Array): boolean {
  const [stack, reset] = [addressAt(rom, Field.STACK), addressAt(rom, Field.RESET)];
  const stackFits = (stack === 0 || stack > RAM_START) && stack % 2 === 0;
  return stackFits && rom[Field.RESET] === 0 && reset % 2 === 0 && reset >= HEADER_END && reset < rom.length;
}

export function detectGenesis(file: Uint8Array): Confidence {
  if (findFormat(file)) return "certain";
  if (file.length <= HEADER_END) return "no";
  const reset = addressAt(file, Field.RESET);
  const couldStart = reset % 2 === 0 && reset > Field.RESET && reset < file.length;
  return vectorsFit(file) ? "likely" : couldStart ? "possible" : "no";
}

export function checksumOf(rom: Uint8Array): number {
  let sum = 0;
  for (let at = HEADER_END; at < rom.length; at++) sum += (rom[at] as number) << (at & 1 ? 0 : 8);
  return sum % 0x10000;
}

/** Homebrew often declares more than it has, so a short ROM counts as cut off only if its checksum is set and wrong. */
function checkSize(rom: Uint8Array, notes: string[]): SizeCheck {
  const declared = addressAt(rom, Field.ROM_END) + 1;
  const checksum = viewOf(rom).getUint16(Field.CHECKSUM);
  // Some headers give the address after the last byte.
  if (rom.length >= declared - 1 || checksum === 0 || checksum === checksumOf(rom)) return { notes };
  if (rom.length % SGDK_UNIT !== 0) return shortfall(rom.length, declared, notes);
  const note = `The ROM is shorter than its header says: ${rom.length} bytes, not ${declared}. That is usual for one built with SGDK.`;
  return { notes: [...notes, note] };
}

function checkStart(rom: Uint8Array): void {
  requireLength(rom, HEADER_END, "Genesis ROM", `its header alone ends at ${HEADER_END}`);
  if (addressAt(rom, Field.RESET) >= rom.length) {
    throw new CallError(
      `This Genesis ROM's reset vector (at $4) points past its ${rom.length} bytes. It is cut off, or does not start with the 68000's vectors.`,
    );
  }
}

export function cleanGenesis(file: Uint8Array): CleanRom {
  const format = findFormat(file);
  const body = file.subarray(format?.start);
  const rom = format ? format.decode(padded(body, roundedUp(body.length, format.unit))) : file.slice();
  checkStart(rom);
  if (!format) return cleanHeaderless(rom);
  const copier = format.start > 0 ? [COPIER_NOTE] : [];
  const title =
    headerText(rom, Field.OVERSEAS_TITLE, TITLE_SIZE) || headerText(rom, Field.DOMESTIC_TITLE, TITLE_SIZE);
  const decoded = padding(body.length, rom.length, [...copier, ...format.notes]);
  return {
    bytes: unlikeSmd(rom),
    extension: "md",
    ...(title && { title }),
    ...decoded,
    ...checkSize(rom, decoded.notes),
  };
}

function cleanHeaderless(rom: Uint8Array): CleanRom {
  const notes = ['The ROM has no "SEGA" at $100, so a console with TMSS would not start it.'];
  return { bytes: unlikeSmd(rom), extension: "md", notes };
}

/** Pads a ROM that the core would mistake for SMD: one with no "SEGA" at $100 and 512 bytes over a whole KB. */
function unlikeSmd(rom: Uint8Array): Uint8Array {
  if (holds(rom, Field.CONSOLE, "SEGA") || rom.length % 1024 !== COPIER_HEADER_SIZE) return rom;
  return concatBytes(rom, new Uint8Array(COPIER_HEADER_SIZE).fill(0xff));
}
