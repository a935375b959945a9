import type { Effect } from "../../formats/cheats/effect.ts";

/** A number to hold in RAM or to put over ROM, whichever is there. */
export interface Poke {
  /** On the CPU's bus or, with `region`, an offset in that. */
  address: number;
  region?: string | undefined;
  size: 1 | 2 | 4;
  value: number;
  /** It takes effect only where this is found. */
  compare?: number | undefined;
}

export interface Decoded {
  pokes: Poke[];
  effects: Effect[];
}

export interface CodeFormat {
  example: string;
  /** Matches one line in upper case, in which "+" stands for any white space. */
  shape: RegExp;
  /** The usual spelling of a line, from the groups of `shape`. */
  tidy(groups: string[]): string;
  /** Throws a `CallError` for lines that have the shape but mean nothing. */
  decode(lines: string[]): Decoded;
  /** What it cannot say may come out wrong, so the caller reads it back. */
  encode?(poke: Poke): string;
  /** Matches a first line with which a game's other codes are encrypted. */
  key?: RegExp;
}

export type RetroArchRam = [region: string, start?: number, end?: number][];

export interface CodeFormats {
  /** By the name that journals store. Where a code fits several, the first wins. */
  formats: Record<string, CodeFormat>;
  /** The blocks that the core marks RETRO_MEMDESC_SYSTEM_RAM, where those are not its RETRO_MEMORY_SYSTEM_RAM. */
  retroArchRam?: RetroArchRam;
}

/** Of the hex digits from `start` to `end`, not counting what separates them. */
export function numberAt(line: string, start: number, end: number): number {
  return Number.parseInt(line.replace(/\W/g, "").slice(start, end), 16);
}

export const joinedBy = (separator: string) => (groups: string[]) => groups.filter(Boolean).join(separator);

/** The `decode` of a format whose every line is one poke. */
export function eachLine(decode: (line: string) => Poke): CodeFormat["decode"] {
  return (lines) => ({ pokes: lines.map(decode), effects: [] });
}
