/** Decides which of the matches are the pointers to rewrite. */

import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import { isTrusted, type Pointer, surestFirst } from "./pointer.ts";
import { describePointer } from "./search.ts";
import type { Survey } from "./survey.ts";

export const MOST_LISTED = 12;

const isRewritable = ({ parts }: Pointer) => parts.length > 0;

/** An error that lists the matches, for the caller to choose among. */
export function withCandidates(
  survey: Survey,
  offset: number,
  matches: Pointer[],
  message: string,
): CallError {
  const listed = matches.filter(({ target, confidence }) => target === offset || confidence !== "chance");
  const nearestFirst = listed.toSorted(
    (a, b) =>
      Number(a.confidence === "chance") - Number(b.confidence === "chance") ||
      b.target - a.target ||
      surestFirst(a, b),
  );
  const pointers = nearestFirst
    .slice(0, MOST_LISTED)
    .map((pointer) => describePointer(survey, pointer, offset));
  return new CallError(message, 409, { pointers });
}

/** Picks the caller's `wanted` offsets, or else the trusted pointers to the nearest place that has any, from `reach` on. */
export function choosePointers<Match extends Pointer>(
  survey: Survey,
  offset: number,
  matches: Match[],
  { wanted, reach = offset }: { wanted?: number[] | undefined; reach?: number },
): Match[] {
  const usable = matches.filter(isRewritable).sort(surestFirst);
  if (wanted)
    return [...new Set(wanted)].map((at) => {
      const pointer = usable.find((match) => match.offset === at);
      if (pointer) return pointer;
      throw withCandidates(
        survey,
        offset,
        matches,
        `The bytes at offset ${formatAddress(at)} do not point there.`,
      );
    });
  // One number can be read as a pointer to two neighbouring bytes.
  const trusted = usable.filter(
    (match) => isTrusted(match) && usable.find((other) => other.offset === match.offset) === match,
  );
  const nearest = Math.min(reach, Math.max(...trusted.map(({ target }) => target)));
  const chosen = trusted.filter(({ target }) => target >= nearest);
  if (chosen.length > 0) return chosen;
  const why = matches.some((match) => match.target === offset && isTrusted(match))
    ? "The code that reaches it holds no address that can be changed."
    : "Nothing is known to point at it. Play until the game shows it and call again, which proves a pointer.";
  throw withCandidates(survey, offset, matches, `${why} Or give the offsets of the real ones as "pointers".`);
}
