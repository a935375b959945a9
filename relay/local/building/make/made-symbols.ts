/** Finds the symbol files that a Makefile writes under names of its own, such as `-Ln labels.txt`. */

import { linesOf } from "../../../../worker/base/text.ts";
import { Elf, ET_EXEC } from "../../../../worker/formats/programs/elf.ts";
import {
  isObjectListing,
  TEXT_FORMAT_NAMES,
  textFormatOf,
} from "../../../../worker/formats/symbols/detect-format.ts";
import { mentions } from "../project/made-rom.ts";
import { startOf } from "../project/tree.ts";

const SAMPLE_BYTES = 4096;
const MAX_CANDIDATES = 2000;
const MAX_FOUND = 8;

export function isSdccObjectListing(path: string): boolean {
  return isObjectListing(linesOf(startOf(path, SAMPLE_BYTES)));
}

/** Ranks a symbol file by its format, with the richest lowest. Any other file has no rank. */
function rankOf(path: string): number | undefined {
  const bytes = startOf(path, SAMPLE_BYTES);
  const elf = Elf.open(bytes);
  if (elf) return elf.header?.type === ET_EXEC ? 0 : undefined;
  const format = textFormatOf(linesOf(bytes));
  return format && format.share > 0.5 ? TEXT_FORMAT_NAMES.indexOf(format.name) : undefined;
}

export function richestFirst(paths: string[]): string[] {
  const ranked = paths.map((path) => ({ path, rank: rankOf(path) ?? TEXT_FORMAT_NAMES.length }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ path }) => path);
}

interface SymbolSearch {
  rom: string;
  /** The files that are as new as the ROM, and were not already recognised by their extensions. */
  candidates: string[];
  isOnlyRom: boolean;
  /** Whether this build wrote the file. */
  isNew(path: string): boolean;
  plan(): Promise<string>;
}

export async function symbolsByContent({
  rom,
  candidates,
  isOnlyRom,
  isNew,
  plan,
}: SymbolSearch): Promise<string[]> {
  const found: string[] = [];
  for (const path of candidates.slice(0, MAX_CANDIDATES)) {
    if (found.length === MAX_FOUND || rankOf(path) === undefined) continue;
    // If there is only one ROM, the link may write an intermediate file and never mention the ROM.
    const isLinkedWith = (command: string) =>
      mentions(command, path) && (isOnlyRom || mentions(command, rom));
    // A Makefile's command can go on over several lines.
    if ((isOnlyRom && isNew(path)) || (await plan()).replaceAll("\\\n", " ").split("\n").some(isLinkedWith))
      found.push(path);
  }
  return found;
}
