/** Matches the path that a person or an editor gives to one of those that a compiler recorded. */
import { CallError, quote, unknownName } from "../../base/errors.ts";

const ABSOLUTE = /^([a-z]:)?[\\/]/i;

/** The parts of a path, the file's name first. A leading ".." says nothing of which file it is. */
function partsOf(path: string): string[] {
  const parts: string[] = [];
  for (const part of path.split(/[\\/]/)) {
    if (part === "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.reverse();
}

/** Returns 0 for two different files, and else more for a closer match. */
function likeness(given: string, known: string): number {
  const [a, b] = [partsOf(given), partsOf(known)];
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  if (shared === a.length && shared === b.length) return Number.POSITIVE_INFINITY;
  // A project may have been built in another folder, or on another computer.
  const mayHaveMoved = ABSOLUTE.test(given) && ABSOLUTE.test(known);
  return mayHaveMoved || shared === Math.min(a.length, b.length) ? shared : 0;
}

function closest(given: string, known: string[], spell: (path: string) => string): string[] {
  const scores = known.map((name) => likeness(spell(given), spell(name)));
  const best = Math.max(1, ...scores);
  return known.filter((_, at) => scores[at] === best);
}

export function findSource(given: string, known: string[]): string {
  if (known.includes(given)) return given;
  const exact = closest(given, known, (path) => path);
  const [found, ...others] = exact.length > 0 ? exact : closest(given, known, (path) => path.toLowerCase());
  if (found === undefined) throw unknownName("source file", given, known, 404);
  if (others.length > 0)
    throw new CallError(
      `${quote(given)} could be ${[found, ...others].map(quote).join(" or ")}. Give more of its path.`,
    );
  return found;
}
