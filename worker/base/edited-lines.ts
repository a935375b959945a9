/** Finds a line again after its file has been edited. Where it cannot be sure, it finds nothing. */
import { distance } from "fastest-levenshtein";

/** A line that stands where the old one stood counts as an edit of it if no more than this part of it differs. */
const EDITED_SHARE = 1 / 3;
/** These are the constants of the hash FNV-1a. */
const [FNV_BASIS, FNV_PRIME] = [0x811c9dc5, 0x01000193];

/** Lines from `start` up to `end`, counted from 0. */
interface Span {
  start: number;
  end: number;
}

/** Spaces are left out, so that a file can be indented or formatted anew. */
export function hashOf(line: string): number {
  let hash = FNV_BASIS;
  for (const character of line.replace(/\s+/g, ""))
    hash = Math.imul(hash ^ character.charCodeAt(0), FNV_PRIME);
  return hash;
}

/** A line, and a hash of each line of its file. */
export interface LineInFile {
  own: string;
  hashes: number[];
}

export function lineInFile(lines: string[], index: number): LineInFile | undefined {
  const own = lines[index]?.trim();
  return own === undefined ? undefined : { own, hashes: lines.map(hashOf) };
}

/** Gives the index of each line that occurs only once in a span, by its hash. */
function uniqueLines(hashes: number[], { start, end }: Span): Map<number, number | undefined> {
  const found = new Map<number, number | undefined>();
  for (const [at, hash] of hashes.slice(start, end).entries())
    found.set(hash, found.has(hash) ? undefined : start + at);
  return found;
}

/**
 * Pairs old lines with new ones by Paul Heckel's method. A line that occurs once in each version is the same line, and
 * so are equal neighbours of a pair.
 */
function pairLines(old: number[], now: number[], from: Span, to: Span): Map<number, number> {
  const pairs = new Map([
    [from.start - 1, to.start - 1],
    [from.end, to.end],
  ]);
  const inNew = uniqueLines(now, to);
  for (const [hash, at] of uniqueLines(old, from)) {
    const match = inNew.get(hash);
    if (at !== undefined && match !== undefined) pairs.set(at, match);
  }
  const taken = new Set(pairs.values());
  const extend = (at: number, step: number) => {
    const match = (pairs.get(at - step) ?? Number.NaN) + step;
    if (pairs.has(at) || taken.has(match) || old[at] !== now[match]) return;
    pairs.set(at, match);
    taken.add(match);
  };
  for (let at = from.start; at < from.end; at++) extend(at, 1);
  for (let at = from.end - 1; at >= from.start; at--) extend(at, -1);
  return pairs;
}

/** Returns the index of an old line among the new ones. Each round looks only between its nearest paired neighbours. */
export function findLine(
  { own, hashes: old }: LineInFile,
  index: number,
  lines: string[],
): number | undefined {
  const now = lines.map(hashOf);
  for (
    let [from, to] = [
      { start: 0, end: old.length },
      { start: 0, end: now.length },
    ];
    ;
  ) {
    const pairs = pairLines(old, now, from, to);
    if (pairs.has(index)) return pairs.get(index);
    let [start, end] = [index, index + 1];
    while (!pairs.has(start - 1)) start--;
    while (!pairs.has(end)) end++;
    const between = { start: (pairs.get(start - 1) as number) + 1, end: pairs.get(end) as number };
    // If the neighbours have moved apart with other lines, what lies between them is not this line's place.
    const isGap =
      between.start <= between.end &&
      ![...pairs.values()].some((at) => at >= between.start && at < between.end);
    if (!isGap) return undefined;
    if (end - start === from.end - from.start && between.end - between.start === to.end - to.start) break;
    [from, to] = [{ start, end }, between];
    if (end - start !== between.end - between.start) continue;
    const inItsPlace = between.start + index - start;
    if (
      isEditOf(own, lines[inItsPlace]?.trim() ?? "") &&
      !now.slice(to.start, to.end).includes(old[index] as number)
    )
      return inItsPlace;
  }
  return undefined;
}

function isEditOf(old: string, now: string): boolean {
  const [shorter = "", longer = ""] = [old, now].sort((a, b) => a.length - b.length);
  const differsInComment =
    shorter !== "" && longer.startsWith(shorter) && /^\s*(;|\/[/*])/.test(longer.slice(shorter.length));
  return differsInComment || distance(old, now) <= longer.length * EDITED_SHARE;
}
