/** A T64 is a directory of programs and their bytes. Despite its name, it holds no tape signal. */
import { concatBytes } from "@noble/hashes/utils.js";
import { headerText, viewOf } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import type { CleanRom } from "../contract/platform.ts";
import { shortfall } from "../shared/rom-size.ts";
import { cleanPrg } from "./prg.ts";

const DIRECTORY = 0x40;
const ENTRY_SIZE = 32;
/** A widespread converter gave every program this end address. */
const FALSE_END = 0xc3c6;

interface Entry {
  name: string;
  start: number;
  end: number;
  offset: number;
}

export function isT64(file: Uint8Array): boolean {
  return /^C64S? tape/i.test(headerText(file, 0, 32));
}

function cutOff(file: Uint8Array, what: string): CallError {
  return new CallError(`This C64 tape image is cut off: its ${file.length} bytes end inside ${what}.`);
}

export function entriesOf(file: Uint8Array): Entry[] {
  const view = viewOf(file);
  // The header's count of used entries is often wrong, so every slot is looked at.
  const slots = file.length < DIRECTORY ? 1 : view.getUint16(0x22, true) || 1;
  if (file.length < DIRECTORY + slots * ENTRY_SIZE) throw cutOff(file, "its directory");
  return Array.from({ length: slots }, (_, slot) => DIRECTORY + slot * ENTRY_SIZE)
    .filter((at) => file[at] !== 0)
    .map((at) => ({
      name: headerText(file, at + 16, 16),
      start: view.getUint16(at + 2, true),
      end: view.getUint16(at + 4, true) || 0x10000,
      offset: view.getUint32(at + 8, true),
    }));
}

function programOf(file: Uint8Array, { name, start, end, offset }: Entry): Uint8Array {
  const data = file.subarray(offset, offset + end - start);
  if (data.length === 0 && (end > start || end === FALSE_END)) throw cutOff(file, `the program "${name}"`);
  return concatBytes(Uint8Array.of(start & 0xff, start >> 8), data);
}

export function cleanT64(file: Uint8Array): CleanRom {
  const entries = entriesOf(file);
  const [first, ...others] = entries.map((entry) => programOf(file, entry));
  if (!first) throw new CallError("This C64 tape image holds no program.");
  const title = entries[0]?.name || undefined;
  const ends = entries.map(({ start, end, offset }) => (end === FALSE_END ? 0 : offset + end - start));
  const short = shortfall(file.length, Math.max(...ends));
  if (others.length > 0) return { bytes: file.slice(), extension: "t64", title, ...short };
  // A PRG starts sooner, and gets the same hash whether or not it came in a tape image.
  const program = cleanPrg(first);
  const notes = ["Took the tape image's one program out as a PRG.", ...short.notes, ...program.notes];
  return { ...program, ...short, title, notes };
}
