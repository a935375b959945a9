/** Turns another emulator's log into one of romtab's, having checked that it is of this ROM. */

import { CallError } from "../../base/errors.ts";
import {
  alignBody,
  type CdlFormat,
  fceuxAddress,
  flagsOfBits,
  showsFceuxAddress,
  sizeOfBody,
  splitCdl,
} from "../../formats/code-log/cdl-file.ts";
import { type CodeLog, emptyLog, Logged, noteAddress } from "../../formats/code-log/code-log.ts";
import { loadDecoder } from "../../formats/instructions/decoders.ts";
import {
  type Decoder,
  type InstructionSet,
  LONGEST_INSTRUCTION,
} from "../../formats/instructions/instruction.ts";
import { formatCrc } from "../../formats/patches/apply.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { FORMAT_NAMES, formatsOf, layoutOf, mesenCrcs } from "./cdl-layout.ts";

/** With fewer stretches of code, a log of another ROM cannot be told from one that was stopped in an odd place. */
const FEWEST_JUDGED = 4;
const MODES = Logged.THUMB_OR_SHORT_A | Logged.SHORT_INDEX;
const ARRIVALS = Logged.JUMPED_TO | Logged.ROUTINE;

export interface ImportedCdl {
  format: CdlFormat;
  log: CodeLog;
  /** The file's own bits at the ROM's offsets, unless it is of an old format that romtab does not write. */
  bits: Uint8Array | undefined;
  /** How many of its stretches of code are not whole code in this ROM, where it has no CRC-32 to show whose it is. */
  misfits: number;
}

export interface CdlTarget {
  platform: Platform;
  instructionSet: InstructionSet;
  rom: Uint8Array;
  fileCrc?: string | undefined;
}

/**
 * Decodes each stretch of code from its start, to mark its instructions. One that ran ends with a whole instruction
 * that leaves it, and this counts those that do and those that do not.
 */
function markInstructions(
  flags: Uint8Array,
  rom: Uint8Array,
  decode: Decoder,
): { sound: number; unsound: number } {
  const counts = { sound: 0, unsound: 0 };
  const isCode = (at: number) => ((flags[at] ?? 0) & Logged.CODE) !== 0;
  for (let at = 0; at < flags.length; at++) {
    if (!isCode(at)) continue;
    const start = at;
    let leaves = false;
    while (isCode(at)) {
      const modes = (flags[at] as number) & MODES;
      const short = (modes & Logged.THUMB_OR_SHORT_A) !== 0;
      const mode = { thumb: short, shortA: short, shortIndex: (modes & Logged.SHORT_INDEX) !== 0 };
      const { length, flow } = decode(rom.subarray(at, at + LONGEST_INSTRUCTION), at, mode);
      const isWhole = flow !== "invalid" && isCode(at + length - 1);
      leaves = isWhole && flow !== "next";
      if (isWhole) (flags[at] as number) |= Logged.OPCODE;
      for (let next = at + 1; isWhole && next < at + length; next++)
        flags[next] = ((flags[next] as number) & ~ARRIVALS) | modes;
      at += isWhole ? length : 1;
    }
    // The bytes of padding decode as calls on the 6502 and the Z80.
    const isPadding = at - start > 2 && rom.subarray(start, at).every((byte) => byte === rom[start]);
    counts[leaves && !isPadding ? "sound" : "unsound"]++;
  }
  return counts;
}

const refusal = (cause: string) => new CallError(`This log is of another ROM: ${cause}.`);

export async function readCdl(
  file: Uint8Array,
  { platform, instructionSet, rom, fileCrc }: CdlTarget,
): Promise<ImportedCdl> {
  const { crc, body } = splitCdl(file);
  const [usual] = formatsOf(platform);
  const format = crc === undefined ? usual : "mesen";
  const layouts = await Promise.all([format, "mesen" as const].map((one) => layoutOf(platform, rom, one)));
  const layout =
    layouts.find((one) => sizeOfBody(one) === body.length) ?? (layouts[0] as (typeof layouts)[0]);
  const crcs = crc === undefined ? [] : mesenCrcs(platform, rom, layout, fileCrc);
  if (crc !== undefined && !crcs.includes(crc))
    throw refusal(
      `it has the CRC-32 ${formatCrc(crc)}, and Mesen gives this ROM ${formatCrc(crcs[0] as number)}`,
    );
  // Mesen repeats a few ROMs to make them larger.
  if (crc !== undefined && body.length < sizeOfBody(layout))
    throw new CallError(
      `This Mesen log is cut off: it describes ${body.length} of the ROM's ${sizeOfBody(layout)} bytes.`,
    );
  if (crc === undefined && body.length !== sizeOfBody(layout))
    throw refusal(
      `it has ${body.length} bytes, and ${FORMAT_NAMES[format]}'s log of this ROM has ${sizeOfBody(layout)}`,
    );

  const bits = alignBody(body, layout, rom.length);
  const flags = flagsOfBits(bits, format, layout, instructionSet === "65816" || instructionSet === "arm");
  const { sound, unsound } = markInstructions(flags, rom, await loadDecoder(instructionSet));
  if (crc === undefined && sound + unsound >= FEWEST_JUDGED && unsound > sound)
    throw refusal(
      `${unsound} of the ${sound + unsound} stretches that it calls code are not whole code here`,
    );
  const log = { ...emptyLog(0), flags };
  const misfits = crc === undefined ? unsound : 0;
  if (format === "mesen") return { format, log, bits, misfits };

  const isOperand = (at: number) => ((flags[at] as number) & (Logged.CODE | Logged.OPCODE)) === Logged.CODE;
  const hasAddresses =
    sound + unsound === 0 || bits.some((byte, at) => isOperand(at) && showsFceuxAddress(byte));
  for (let at = 0; hasAddresses && at < flags.length; at++) {
    const address =
      (flags[at] as number) & Logged.OPCODE
        ? fceuxAddress(bits[at] as number, at - layout.program.offset)
        : undefined;
    if (address !== undefined) noteAddress(log, at, address);
  }
  return { format, log, bits: hasAddresses ? bits : undefined, misfits };
}
