/** Detects a symbol file's format from its text. The relay also uses this to find a build's symbol files. */

/** Each pattern matches the usual lines of one format only. The most detailed format is first, as its names win. */
const PATTERNS = {
  ca65: /^(version\s+major|[a-z]+\s+id)=\d/i,
  SDCC: /^def\s+\S+\s+0x[\da-f]{1,8}\b/i,
  CDB: /^L:(A|C|X?G|X?F[^$]+|L[^$]+)\$\S+:[\da-f]{1,8}$/i,
  VICE: /^(al|add_label)\s+(c:)?\$?[\da-f]{1,8}\s+[^\s;]/i,
  FCEUX: /^\$[\da-f]{1,4}(\/[\da-f]{1,8})?#/i,
  Mesen: /^[a-z]\w*:[\da-f]{1,8}(-[\da-f]{1,8})?:/i,
  sym: /^([\da-f]{2,4}:[\da-f]{4,8}\s+[^\s:]|[\da-f]{4,8}(\s+[\da-f]{8})?(\s+[a-z])?\s+[a-z_.@])\S*\s*(;.*)?$/i,
  PCEAS: /^\S+\s+[\da-f]{4}\s+[\da-f]{2}$/i,
  DASM: /^\S+\s+[\da-f]{4,8}(\s+(\?{4}|str|eqm))*(\s+\([R ][S ]\))?(\s+".*")?$/i,
};

export type TextFormatName = keyof typeof PATTERNS;
export const TEXT_FORMAT_NAMES = Object.keys(PATTERNS) as TextFormatName[];
export const COMMENT = /^(;|#|\/\/|$)/;
const SAMPLED_LINES = 2000;

/** SDCC's assembler writes a .sym for each object, which has no final addresses. Its map files have the same heading. */
export function isObjectListing(lines: string[]): boolean {
  return lines.slice(0, 3).some((line) => line.includes("ASxxxx "));
}

/** `share` is the fraction of the lines, ignoring comments, that match the format. The lines must be trimmed. */
export function textFormatOf(lines: string[]): { name: TextFormatName; share: number } | undefined {
  const sample = lines.filter((line) => !COMMENT.test(line)).slice(0, SAMPLED_LINES);
  if (isObjectListing(sample)) return undefined;
  if (/^--- symbol list/i.test(sample[0] ?? "")) return { name: "DASM", share: 1 };
  // The records of the objects come first in a .cdb, and an object's own .adb has nothing else.
  if (/^M:\S+$/.test(sample[0] ?? ""))
    return lines.some((line) => PATTERNS.CDB.test(line)) ? { name: "CDB", share: 1 } : undefined;
  const scores = Object.values(PATTERNS).map((pattern) => sample.filter((line) => pattern.test(line)).length);
  const best = Math.max(...scores);
  const name = TEXT_FORMAT_NAMES[scores.indexOf(best)] as TextFormatName;
  return best > 0 ? { name, share: best / sample.length } : undefined;
}
