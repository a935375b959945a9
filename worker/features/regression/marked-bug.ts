/** `explore` describes each bug in the name and note of a mark. `regression capture` reads it back from there. */

import type { Journal } from "../../engine/journal/journal.ts";
import type { Mark } from "../../engine/storage/records.ts";
import type { Written } from "./format.ts";

export interface MarkedBug {
  kind: "invariant" | "stopped" | "frozen";
  /** It is missing if it was too long for the mark's note. */
  invariant?: string | undefined;
}

/** The finding that `explore` left as a mark, from its name and note. */
export function bugAt(mark: Mark | undefined): MarkedBug | undefined {
  const kind = /^(crash|hang|invariant)-\d+'*$/.exec(mark?.name ?? "")?.[1];
  if (!mark || !kind) return undefined;
  if (kind === "invariant") return { kind, invariant: /^"([^"\\…]+)" is false\./.exec(mark.note)?.[1] };
  return { kind: mark.note.startsWith("The picture never changes") ? "frozen" : "stopped" };
}

const SEARCH_START = / The search began at frame (\d+)\.$/;

/** The frame goes in the mark's note, because a link or an export of one mark loses the branch that would show it. */
export function withSearchStart(detail: string, frame: number): string {
  return frame === 0 ? detail : `${detail} The search began at frame ${frame}.`;
}

/** The explorer did not check an invariant before its search began, so a test captured up to `mark` must not either. */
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
