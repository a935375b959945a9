/**
 * The `.cdl` files of FCEUX and Mesen. Each has a byte of flags for each byte of the program ROM, and then on the NES
 * one for each byte of CHR ROM. Mesen 2 puts "CDLv2" and a CRC-32 before them.
 */

import { holds, viewOf } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import { addressRunAt, type CodeLog, Logged } from "./code-log.ts";

export type CdlFormat = "fceux" | "mesen";

/** These two are the same in both formats. In CHR ROM, the first means drawn and the second read by the CPU. */
const [CODE, DATA] = [0x01, 0x02];
/** From `LogCDData` in FCEUX's debug.cpp. `WINDOW` is the 8 KB of $8000-$FFFF in which the byte was used. */
const Fceux = { WINDOW: 0x0c, INDIRECT_CODE: 0x10, BELOW_8000: 0x80 } as const;
/** From Mesen 2's `CdlFlags`, `SnesCdlFlags` and `GbaCdlFlags`. `OTHER_CPU` is the Super FX or the Cx4. */
const Mesen = {
  JUMP_TARGET: 0x04,
  SUB_ENTRY: 0x08,
  INDEX_8: 0x10,
  THUMB_OR_MEMORY_8: 0x20,
  OTHER_CPU: 0xc0,
} as const;
const MESEN_BITS = [
  [Mesen.JUMP_TARGET, Logged.JUMPED_TO],
  [Mesen.SUB_ENTRY, Logged.ROUTINE],
  [Mesen.INDEX_8, Logged.SHORT_INDEX],
  [Mesen.THUMB_OR_MEMORY_8, Logged.THUMB_OR_SHORT_A],
] as const;
const SIGNATURE = "CDLv2";
const HEADER_SIZE = SIGNATURE.length + 4;
/** BizHawk's logs have the same extension, and start with this after its length. */
const BIZHAWK = "BIZHAWK-CDL";
const WINDOW_SIZE = 0x2000;
const JUMP_INDIRECT = 0x6c;

/** A stretch of the ROM file, and how many bytes the emulator pads it to. */
interface CdlPart {
  offset: number;
  length: number;
  size: number;
}

export interface CdlLayout {
  program: CdlPart;
  tiles: CdlPart;
}

export function splitCdl(file: Uint8Array): { crc: number | undefined; body: Uint8Array } {
  if (holds(file, 1, BIZHAWK))
    throw new CallError("This is a BizHawk log, and romtab reads only those of FCEUX and Mesen.");
  if (!holds(file, 0, SIGNATURE)) return { crc: undefined, body: file };
  if (file.length < HEADER_SIZE) throw new CallError("This Mesen log is cut off in its header.");
  return { crc: viewOf(file).getUint32(SIGNATURE.length, true), body: file.subarray(HEADER_SIZE) };
}

export const sizeOfBody = ({ program, tiles }: CdlLayout): number => program.size + tiles.size;

/** Puts a file's bytes at the offsets of the ROM's bytes that they describe. */
export function alignBody(body: Uint8Array, { program, tiles }: CdlLayout, romSize: number): Uint8Array {
  const bits = new Uint8Array(romSize);
  bits.set(body.subarray(0, program.length), program.offset);
  bits.set(body.subarray(program.size, program.size + tiles.length), tiles.offset);
  return bits;
}

/**
 * Converts aligned bits. No format marks where an instruction starts, so the flags have no `OPCODE`.
 */
export function flagsOfBits(
  bits: Uint8Array,
  format: CdlFormat,
  { program }: CdlLayout,
  hasModes: boolean,
): Uint8Array {
  const flagOf = (byte: number) => {
    const data = byte & DATA ? Logged.DATA : 0;
    if (!(byte & CODE)) return data;
    if (format === "fceux") return data | Logged.CODE | (byte & Fceux.INDIRECT_CODE ? Logged.JUMPED_TO : 0);
    if (hasModes && byte & Mesen.OTHER_CPU) return Logged.DATA;
    const meant = hasModes ? byte : byte & (Mesen.JUMP_TARGET | Mesen.SUB_ENTRY);
    return MESEN_BITS.reduce(
      (flags, [theirs, ours]) => flags | (meant & theirs ? ours : 0),
      data | Logged.CODE,
    );
  };
  const table = Uint8Array.from({ length: 256 }, (_, byte) => flagOf(byte));
  return bits.map((byte, at) =>
    at >= program.offset && at < program.offset + program.length
      ? (table[byte] as number)
      : (byte & CODE ? Logged.DRAWN : 0) | (byte & DATA ? Logged.DATA : 0),
  );
}

/** The address at which FCEUX saw a byte of code run. A byte that was read too has two addresses mixed. */
export function fceuxAddress(byte: number, offsetInProgram: number): number | undefined {
  if ((byte & (CODE | DATA)) !== CODE) return undefined;
  const window = ((byte & Fceux.WINDOW) >> 2) * WINDOW_SIZE;
  return (byte & Fceux.BELOW_8000 ? 0 : 0x8000) + window + (offsetInProgram % WINDOW_SIZE);
}

/** Only FCEUX sets these bits on an operand. Old versions of Mesen wrote files of the same size with no addresses. */
export const showsFceuxAddress = (operand: number): boolean => (operand & Fceux.WINDOW) !== 0;

export interface CdlContent {
  log: CodeLog;
  rom: Uint8Array;
  layout: CdlLayout;
  /** The aligned bits of the files of this format that were imported. They keep what romtab does not log. */
  imported: Uint8Array;
}

function writeBody(
  { log, layout, imported }: CdlContent,
  bitsAt: (offset: number, theirs: number) => number,
): Uint8Array {
  const { program, tiles } = layout;
  const body = new Uint8Array(sizeOfBody(layout));
  for (let at = 0; at < program.length; at++) {
    const offset = program.offset + at;
    if (log.flags[offset]) body[at] = bitsAt(offset, imported[offset] ?? 0);
  }
  for (let at = 0; at < tiles.length; at++) {
    const flags = log.flags[tiles.offset + at] ?? 0;
    body[program.size + at] = (flags & Logged.DRAWN ? CODE : 0) | (flags & Logged.DATA ? DATA : 0);
  }
  return body;
}

const useOf = (flags: number) =>
  (flags & Logged.CODE ? CODE : 0) | (flags & (Logged.DATA | Logged.DRAWN) ? DATA : 0);

/** `addressOf` gives the usual address of a byte near which no code has run. */
export function writeFceux(
  content: CdlContent,
  addressOf: (offset: number) => number | undefined,
): Uint8Array {
  const { log, rom } = content;
  const indirect = new Set(
    [...log.arrivals].flatMap(([from, to]) => (rom[from] === JUMP_INDIRECT ? [...to] : [])),
  );
  let isIndirect = false;
  return writeBody(content, (offset, theirs) => {
    const flags = log.flags[offset] as number;
    if (flags & Logged.OPCODE || !(flags & Logged.CODE)) isIndirect = indirect.has(offset);
    const use = useOf(flags) | (isIndirect && flags & Logged.CODE ? Fceux.INDIRECT_CODE : 0);
    if (theirs & use & (CODE | DATA)) return use | (theirs & ~(CODE | DATA));
    const ranAt = addressRunAt(log, offset) ?? 0;
    // A copy in RAM says nothing of the window in which its source was read.
    const address = (ranAt >= 0x6000 ? ranAt : addressOf(offset)) ?? 0x8000;
    return use | ((address >> 11) & Fceux.WINDOW) | (address & 0x8000 ? 0 : Fceux.BELOW_8000);
  });
}

export function writeMesen(content: CdlContent, crc: number): Uint8Array {
  const body = writeBody(content, (offset, theirs) => {
    const flags = content.log.flags[offset] as number;
    const isOtherCpus = theirs & CODE && theirs & Mesen.OTHER_CPU && !(flags & Logged.CODE);
    if (isOtherCpus) return theirs;
    const own = MESEN_BITS.reduce((bits, [bit, ours]) => bits | (flags & ours ? bit : 0), useOf(flags));
    return own | (theirs & Mesen.OTHER_CPU);
  });
  const file = new Uint8Array(HEADER_SIZE + body.length);
  file.set(new TextEncoder().encode(SIGNATURE));
  viewOf(file).setUint32(SIGNATURE.length, crc, true);
  file.set(body, HEADER_SIZE);
  return file;
}
