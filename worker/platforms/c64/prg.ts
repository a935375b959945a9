/** A PRG is a load address and the bytes that go there. It has no signature and no length. */

import { viewOf } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { CleanRom, Confidence } from "../contract/platform.ts";

const BASIC_START = 0x0801;
const BASIC_END = 0xa000;
const MEMORY_SIZE = 0x10000;
export const ADDRESS_SIZE = 2;
/** A BASIC line starts with the address of the next line, and then its own number. */
const LINE_HEADER_SIZE = 4;
const SYS_TOKEN = 0x9e;

export function loadAddress(file: Uint8Array): number {
  return viewOf(file).getUint16(0, true);
}

function fitsMemory(file: Uint8Array): boolean {
  return file.length > ADDRESS_SIZE && loadAddress(file) + file.length - ADDRESS_SIZE <= MEMORY_SIZE;
}

/** Returns the start of the next line, if this line's link agrees with its terminating zero. */
function nextLine(file: Uint8Array, offset: number): number | undefined {
  const next = file.indexOf(0, offset + LINE_HEADER_SIZE) + 1;
  return next > 0 && viewOf(file).getUint16(offset, true) === BASIC_START + next - ADDRESS_SIZE
    ? next
    : undefined;
}

/** Reads the address from a first line such as `10 SYS 2061`. */
export function sysTarget(file: Uint8Array): number | undefined {
  const [token, ...rest] = file.subarray(ADDRESS_SIZE + LINE_HEADER_SIZE, 32);
  const digits = /^[ (]*(\d+)/.exec(String.fromCharCode(...rest))?.[1];
  return token === SYS_TOKEN && digits ? Number(digits) : undefined;
}

function isCutOff(file: Uint8Array): boolean {
  const target = sysTarget(file);
  // Machine code may follow a SYS at once, with no end to the BASIC.
  if (target !== undefined) return target >= BASIC_START + file.length - ADDRESS_SIZE && target < BASIC_END;
  for (let line: number | undefined = ADDRESS_SIZE; line !== undefined; line = nextLine(file, line)) {
    if (file[line + 1] === 0) return false;
    if (!file.includes(0, line + LINE_HEADER_SIZE)) return true;
  }
  return false;
}

export function detectPrg(file: Uint8Array): Confidence {
  if (!fitsMemory(file)) return "no";
  if (loadAddress(file) !== BASIC_START) return "possible";
  // Packers often leave the link wrong, since LOAD works it out again.
  const isLinked = nextLine(file, ADDRESS_SIZE) !== undefined;
  const hasSys = sysTarget(file) !== undefined;
  if (isLinked && hasSys) return "certain";
  return isLinked || hasSys ? "likely" : "possible";
}

export function cleanPrg(file: Uint8Array): CleanRom {
  if (!fitsMemory(file)) {
    throw new CallError(
      `This file of ${file.length} bytes is no C64 program (a load address, then bytes that fit below $10000) and no CRT, D64 or T64 image. It may be cut off.`,
    );
  }
  const start = loadAddress(file);
  if (start === BASIC_START && isCutOff(file)) {
    throw new CallError(
      `This C64 program is cut off: its ${file.length} bytes end inside its BASIC, or before the code that its SYS calls.`,
    );
  }
  const note = `It loads at ${formatAddress(start)}, not where BASIC starts, so RUN may not start it. At the prompt, type SYS and its entry point (perhaps SYS ${start}).`;
  return { bytes: file.slice(), extension: "prg", notes: start === BASIC_START ? [] : [note] };
}
