import { closest, distance } from "fastest-levenshtein";

/** The HTTP status that `POST /tool/:name` answers a failure with. */
export const FAILURE_STATUSES = [400, 401, 403, 404, 409, 413, 429, 500, 503, 504, 507] as const;
export type FailureStatus = (typeof FAILURE_STATUSES)[number];

/** A failure whose message is meant for the caller: the cause, then the step that would fix it. */
export class CallError extends Error {
  constructor(
    message: string,
    readonly status: FailureStatus = 400,
    /** Fields to go beside `error`, such as a compiler's diagnostics. */
    readonly details?: Record<string, unknown>,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const MAX_LISTED = 30;
const MAX_QUOTED = 80;

/** Quotes a caller's text, cut so that a huge argument cannot make a huge error. */
export function quote(text: string): string {
  return JSON.stringify(text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text);
}

function nearest(name: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const wanted = name.slice(0, MAX_QUOTED).toLowerCase();
  const folded = known.map((candidate) => candidate.toLowerCase());
  const best = closest(wanted, folded);
  if (distance(wanted, best) <= Math.max(2, wanted.length / 3)) return known[folded.indexOf(best)];
  return wanted.length > 2 ? known[folded.findIndex((candidate) => candidate.includes(wanted))] : undefined;
}

/** A sentence to add to an error, with a space before it, or nothing if no known name is close. */
export function didYouMean(name: string, known: readonly string[]): string {
  const guess = nearest(name, known);
  return guess === undefined ? "" : ` Did you mean ${quote(guess)}?`;
}

/** Returns undefined if `attempt` throws a `CallError`. Any other error is a bug, and goes through. */
export function unlessRefused<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof CallError) return undefined;
    throw error;
  }
}

/** The error for a name that is not among `known`, with "did you mean" and the choices. */
export function unknownName(
  kind: string,
  name: string,
  known: readonly string[],
  status: FailureStatus = 400,
): CallError {
  const hint = didYouMean(name, known);
  const more = known.length > MAX_LISTED ? ` and ${known.length - MAX_LISTED} more` : "";
  const choices =
    known.length > 0 ? `Choices: ${known.slice(0, MAX_LISTED).join(", ")}${more}.` : "There are none.";
  return new CallError(`Unknown ${kind} ${quote(name)}.${hint} ${choices}`, status);
}

/** Finds an item by its lowercase name, which the caller may give in any case. */
export function findNamed<Item extends { name: string }>(kind: string, items: Item[], name: string): Item {
  const item = items.find((candidate) => candidate.name === name.toLowerCase());
  if (item) return item;
  const names = items.map((known) => known.name);
  throw unknownName(kind, name, names);
}
