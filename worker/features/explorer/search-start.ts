/** The explorer knows nothing of an invariant before the frame where its search began, so neither may a test of it. */

import type { Journal } from "../../engine/journal/journal.ts";
import type { Mark } from "../../engine/storage/records.ts";
import type { Written } from "../regression/format.ts";
import { bugAt } from "../regression/marked-bug.ts";

const SEARCH_START = / The search began at frame (\d+)\.$/;

/** It goes in the mark's note, as a link or a file of the way to one mark has no branches. */
export function withSearchStart(detail: string, frame: number): string {
  return frame === 0 ? detail : `${detail} The search began at frame ${frame}.`;
}

/** For a capture up to `mark`: starts the invariant that the explorer found broken there where its search began. */
export function fromSearchStart(
  invariants: Written["invariants"],
  journal: Journal,
  mark: Mark | undefined,
): Written["invariants"] {
  const bug = bugAt(mark);
  if (!mark || bug?.kind !== "invariant") return invariants;
  // Each finding has a branch of its own, which starts where the search did.
  const start = Number(
    SEARCH_START.exec(mark.note)?.[1] ?? journal.head.branches[mark.position.branch]?.start.frame,
  );
  return invariants?.map((invariant) => {
    const holds = typeof invariant === "string" ? invariant : invariant.holds;
    return start > 0 && holds === (bug.invariant ?? holds) ? { holds, from: start + 1 } : invariant;
  });
}
