/** Finds where the file has a byte that is being loaded into RAM. */

import { BLOCK_SIZE } from "../../formats/saves/changed-blocks.ts";
import { filesOf, isProgram } from "./disk-files.ts";
import { cleanC64 } from "./formats.ts";
import { ADDRESS_SIZE, loadAddress } from "./prg.ts";
import { entriesOf, isT64 } from "./t64.ts";

/** A program's name, its load address, and the offset in the file of each of its bytes. */
export interface Program {
  name: string;
  start: number;
  offsets: number[];
}

/** Each block of a disk starts with the track and the sector of the next. */
const LINK_SIZE = 2;
/** This many of the bytes that were loaded before must be the program's too. */
const CHECKED = 16;
/** The KERNAL keeps the length of the name here, then a pointer to it, and the address that `LOAD` was given. */
const Kernal = { NAME_LENGTH: 0xb7, NAME: 0xbb, ADDRESS: 0xc3 } as const;

const range = (from: number, to: number) =>
  Array.from({ length: Math.max(0, to - from) }, (_, at) => from + at);

export function programsIn(file: Uint8Array): Program[] {
  if (isT64(file))
    return entriesOf(file).map(({ name, start, end, offset }) => ({
      name,
      start,
      offsets: range(offset, Math.min(file.length, offset + end - start)),
    }));
  const { extension } = cleanC64(file);
  if (extension === "prg")
    return [{ name: "", start: loadAddress(file), offsets: range(ADDRESS_SIZE, file.length) }];
  if (extension !== "d64") return [];
  return filesOf(file)
    .filter(isProgram)
    .map(({ name, blocks }) => {
      const all = blocks.flatMap((block) => range(block * BLOCK_SIZE + LINK_SIZE, (block + 1) * BLOCK_SIZE));
      const [low = 0, high = 0] = all.splice(0, ADDRESS_SIZE).map((offset) => file[offset]);
      return { name, start: low + 256 * high, offsets: all };
    });
}

/** Compares as a drive does: `?` is any character, and `*` is all the rest. */
function isAskedFor(name: string, ram: Uint8Array): boolean {
  const pointer = (ram[Kernal.NAME] as number) + 256 * (ram[Kernal.NAME + 1] as number);
  const asked = String.fromCharCode(...ram.subarray(pointer, pointer + (ram[Kernal.NAME_LENGTH] as number)));
  const [stem = "", rest] = asked.replace(/^\d?:/, "").split("*");
  const fits = [...stem].every((letter, at) => letter === "?" || letter === name[at]);
  return fits && (rest !== undefined || stem.length === name.length);
}

/** Returns undefined unless a program fits the bytes that have been loaded so far. */
export function offsetOfLoaded(
  programs: Program[],
  file: Uint8Array,
  ram: Uint8Array,
  address: number,
): number | undefined {
  const given = (ram[Kernal.ADDRESS] as number) + 256 * (ram[Kernal.ADDRESS + 1] as number);
  const fitting = programs.flatMap(({ name, start: own, offsets }) =>
    [own, given].flatMap((start) => {
      const index = address - start;
      const fits = range(Math.max(0, index - CHECKED), index).every(
        (at) => ram[start + at] === file[offsets[at] ?? -1],
      );
      return index >= 0 && index < offsets.length && fits ? { name, offset: offsets[index] } : [];
    }),
  );
  return (fitting.find(({ name }) => isAskedFor(name, ram)) ?? fitting[0])?.offset;
}
