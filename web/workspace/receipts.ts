import { Batch } from "../../worker/engine/storage/database.ts";
import { receipts } from "../../worker/engine/storage/records.ts";

/** A call is resent within moments if at all, so only this many of the latest results are kept. */
const KEPT = 500;
/** Each machine keeps a few more, because busy machines can push out the results of one that is stuck or idle. */
const ALSO_KEPT = { perMachine: 8, forMs: 60 * 60_000 };

export class ReceiptPruner {
  #sincePruning = KEPT / 2;

  /** Call this once for each stored receipt. */
  count(): void {
    if (++this.#sincePruning < KEPT) return;
    this.#sincePruning = 0;
    // If pruning fails, the next pruning does its work.
    prune().catch(() => {});
  }
}

async function prune(): Promise<void> {
  const newestFirst = (await receipts.entries()).sort(([, a], [, b]) => b.at - a.at);
  const batch = new Batch();
  const counts = new Map<unknown, number>();
  for (const [rank, [key, { outcome, at }]] of newestFirst.entries()) {
    const machine = outcome.ok && outcome.value.machine;
    const newer = counts.get(machine) ?? 0;
    counts.set(machine, newer + 1);
    const isRecent = newer < ALSO_KEPT.perMachine && Date.now() - at < ALSO_KEPT.forMs;
    if (rank >= KEPT && !isRecent) receipts.delete(batch, ...key);
  }
  await batch.commit();
}
