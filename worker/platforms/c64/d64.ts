/** A D64 is the sectors of a 1541 disk in order, and sometimes an error code for each. */

import { headerText, holds } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import type { CleanRom, Confidence } from "../contract/platform.ts";
import { filesOf, isProgram } from "./disk-files.ts";

const SECTOR_SIZE = 256;
const USUAL_SIZE = 683 * SECTOR_SIZE;
/** A disk has 35, 40 or 42 tracks, and each size comes with or without error codes. */
const SECTOR_COUNTS = [683, 768, 802];
const SIZES = SECTOR_COUNTS.flatMap((sectors) => [sectors * SECTOR_SIZE, sectors * (SECTOR_SIZE + 1)]);
/** The BAM is track 18, sector 0. It has a link to the directory, the DOS version, the free sectors and the name. */
const BAM = 0x16500;
const FEWEST_TELLING_SECTORS = 8;

function hasBam(file: Uint8Array): boolean {
  return holds(file, BAM, [18, 1, 0x41]);
}

/** Recognises a disk that is cut off before its BAM: each sector starts with a link, or is still freshly formatted. */
function startsLikeDisk(file: Uint8Array): boolean {
  const count = Math.floor(file.length / SECTOR_SIZE);
  const fits = (index: number) => {
    const [track = 0, sector = 0] = file.subarray(index * SECTOR_SIZE);
    // Track 0 ends a file, but in the first sector it is more likely a PRG's load address.
    if (track === 0) return index > 0 || sector === 0;
    return (track <= 42 && sector <= 20) || (track === 0x4b && sector === 1);
  };
  return count >= FEWEST_TELLING_SECTORS && Array.from({ length: count }, (_, at) => at).every(fits);
}

export function detectD64(file: Uint8Array): Confidence {
  if (isWholeD64(file)) return hasBam(file) ? "certain" : "possible";
  if (file.length > USUAL_SIZE) return "no";
  if (hasBam(file)) return "likely";
  return startsLikeDisk(file) ? "possible" : "no";
}

export function isWholeD64(file: Uint8Array): boolean {
  return SIZES.includes(file.length);
}

/** Counts the sectors, leaving out any error codes that follow them. */
export function blockCountOf(disk: Uint8Array): number {
  return SECTOR_COUNTS.findLast((count) => count * SECTOR_SIZE <= disk.length) ?? 0;
}

export function cleanD64(file: Uint8Array): CleanRom {
  if (!isWholeD64(file)) {
    throw new CallError(`This C64 disk image is cut off: it has ${file.length} bytes, not ${USUAL_SIZE}.`);
  }
  const title = headerText(file, BAM + 0x90, 16) || undefined;
  const notes = filesOf(file).some(isProgram)
    ? []
    : ["The disk has no program to start. It may be a game's second disk."];
  return { bytes: file.slice(), extension: "d64", title, notes };
}
