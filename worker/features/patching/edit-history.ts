/** The steps by which `romPatch` ops "undo" and "redo" take a working copy back and forth. */

import { differences, editsOf, withEdits } from "../../engine/journal/differences.ts";
import type { Claim, EditHistory, EditStep } from "../../engine/storage/records.ts";

const MOST_STEPS = 100;
const MOST_BYTES = 4 * 2 ** 20;
/** About what storage takes for an edit or a claim besides its bytes. */
const RECORD_BYTES = 64;
/** Storing a few unchanged bytes costs less than another edit. */
export const STORED_GAP = 32;

export const NO_HISTORY: EditHistory = { undo: [], redo: [] };

export interface CopyState {
  bytes: Uint8Array;
  claims: Claim[];
}

export function stepBetween(
  from: CopyState,
  to: CopyState,
  { label, by }: Pick<EditStep, "label" | "by">,
): EditStep {
  const edits = editsOf(to.bytes, differences(from.bytes, to.bytes, STORED_GAP));
  return { label, by, size: to.bytes.length, edits, claims: to.claims };
}

export function afterStep(bytes: Uint8Array, { edits, size, claims }: EditStep): CopyState {
  return { bytes: withEdits(bytes, edits, size), claims };
}

/** Adds a step, and forgets the oldest ones that no longer fit. The newest stays, however large it is. */
export function withStep(steps: EditStep[], step: EditStep): EditStep[] {
  const kept = [...steps, step].slice(-MOST_STEPS);
  let total = 0;
  const tooOld = kept.findLastIndex(({ edits, claims }) => {
    total += edits.reduce(
      (sum, { bytes }) => sum + RECORD_BYTES + bytes.length,
      claims.length * RECORD_BYTES,
    );
    return total > MOST_BYTES;
  });
  return kept.slice(Math.min(tooOld + 1, kept.length - 1));
}

/** Makes the steps that started from `from` start from `to`, such as the same ROM with its checksums fixed. */
export function rebased({ undo, redo }: EditHistory, from: Uint8Array, to: Uint8Array): EditHistory {
  const rebase = (steps: EditStep[]) => {
    const next = steps.at(-1);
    return next ? steps.with(-1, stepBetween({ bytes: to, claims: [] }, afterStep(from, next), next)) : steps;
  };
  return { undo: rebase(undo), redo: rebase(redo) };
}

/** Lists the space that was taken at each step, newest first. */
export function claimsIn({ undo, redo } = NO_HISTORY): Claim[] {
  return [...undo, ...redo].reverse().flatMap(({ claims }) => claims);
}
