import { mergeLogs, NOTHING_LOGGED } from "../../formats/code-log/packed-log.ts";
import { type Batch, newId } from "./database.ts";
import { codeLogs, type EditedLog, type StoredLog } from "./records.ts";

/** Each round of editing and playing leaves one, and only the latest still fit the working copy. */
const EDITED_LOGS_KEPT = 16;

export type Findings = Omit<StoredLog, "stamp">;

const keyOf = ({ edits }: EditedLog) => edits.map(({ offset, sha1 }) => `${offset} ${sha1}`).join();

/** Returns undefined if `more` adds nothing. */
export function mergeFindings(known: Findings, more: Findings): Findings | undefined {
  const log = mergeLogs(known.log, more.log);
  const edited = new Map(known.edited.map((one) => [keyOf(one), one]));
  let isNew = log !== known.log;
  for (const one of more.edited) {
    const before = edited.get(keyOf(one))?.log ?? NOTHING_LOGGED;
    const after = mergeLogs(before, one.log);
    if (after === before) continue;
    edited.delete(keyOf(one));
    edited.set(keyOf(one), { edits: one.edits, log: after });
    isNew = true;
  }
  return isNew ? { log, edited: [...edited.values()].slice(-EDITED_LOGS_KEPT) } : undefined;
}

export const NO_FINDINGS: Findings = { log: NOTHING_LOGGED, edited: [] };

/** A log only grows, and this merges inside the transaction, so several machines can add to one at once. */
export function addToLog(batch: Batch, key: Parameters<typeof codeLogs.get>, findings: Findings): void {
  codeLogs.update(batch, key, (stored) => {
    const merged = mergeFindings(stored ?? NO_FINDINGS, findings);
    return merged && { ...merged, stamp: newId() };
  });
}
