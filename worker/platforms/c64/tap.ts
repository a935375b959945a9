/** A TAP is the lengths of a tape's pulses, which the KERNAL or the game's own loader reads at the tape's speed. */

import { holds, viewOf } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import type { CleanRom } from "../contract/platform.ts";
import { shortfall } from "../shared/rom-size.ts";

export const TAP_MACHINE = 13;
const [DATA_SIZE, HEADER_SIZE] = [16, 20];

export function isTap(file: Uint8Array): boolean {
  return holds(file, 0, "C64-TAPE-RAW");
}

export function cleanTap(file: Uint8Array): CleanRom {
  if (file.length <= HEADER_SIZE)
    throw new CallError(`This C64 tape is cut off: its ${file.length} bytes hold only a header.`);
  const declared = HEADER_SIZE + viewOf(file).getUint32(DATA_SIZE, true);
  const notes = ["A tape loads at its real speed, which takes some thousands of frames."];
  return { bytes: file.slice(), extension: "tap", ...shortfall(file.length, declared, notes) };
}
