import type { Effect } from "../../formats/cheats/effect.ts";

/** A value that a cheat code holds in RAM or puts over ROM, depending on what is at the address. */
export interface CheatValue {
  /** An address on the CPU's bus, or an offset in `region` if that is given. */
  address: number;
  region?: string | undefined;
  size: 1 | 2 | 4;
  value: number;
  /** The value applies only where the original equals this. */
  compare?: number | undefined;
}

export interface DecodedCode {
  pokes: CheatValue[];
  effects: Effect[];
}

export interface CodeFormat {
  example: string;
  /** Matches one line in upper case, in which "+" stands for any white space. */
  shape: RegExp;
  /** Returns the usual spelling of a line, given the groups that `shape` matched. */
  tidy(groups: string[]): string;
  /** Throws a `CallError` for lines that match `shape` but are not valid codes. */
  decode(lines: string[]): DecodedCode;
  /** A value that the format cannot express may encode wrongly, so the caller decodes the result to check it. */
  encode?(poke: CheatValue): string;
  /** Matches a master code, whose first line is the key that encrypts a game's other codes. */
  key?: RegExp;
}

export type RetroArchRam = [region: string, start?: number, end?: number][];

export interface CodeFormats {
  /** Journals store these names. If a code fits several formats, the first wins. */
  formats: Record<string, CodeFormat>;
  /** Lists the blocks that the core marks RETRO_MEMDESC_SYSTEM_RAM, if they differ from its RETRO_MEMORY_SYSTEM_RAM. */
  retroArchRam?: RetroArchRam;
}

/** Parses the hex digits from `start` to `end`, ignoring separators. */
export function numberAt(line: string, start: number, end: number): number {
  return Number.parseInt(line.replace(/\W/g, "").slice(start, end), 16);
}

export const joinedBy = (separator: string) => (groups: string[]) => groups.filter(Boolean).join(separator);

/** Makes the `decode` of a format in which each line sets one value. */
export function eachLine(decode: (line: string) => CheatValue): CodeFormat["decode"] {
  return (lines) => ({ pokes: lines.map(decode), effects: [] });
}
