import { Batch } from "../../worker/storage/database.ts";
import { receipts } from "../../worker/storage/records.ts";

/** A call is sent again within moments, so only the latest results are worth their space. */
const KEPT = 500;

export class ReceiptPruner {
  #sincePruning = KEPT / 2;

  /** Call for each receipt stored. */
  count(): void {
    if (++this.#sincePruning < KEPT) return;
    this.#sincePruning = 0;
    // If this fails, the next one does its work.
    prune().catch(() => {});
  }
}

async function prune(): Promise<void> {
  const newestFirst = (await receipts.entries()).sort(([, a], [, b]) => b.at - a.at);
  const batch = new Batch();
  for (const [key] of newestFirst.slice(KEPT)) receipts.delete(batch, ...key);
  await batch.commit();
}
