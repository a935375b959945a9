import { keepNewest } from "../../../worker/base/bounded-map.ts";
import { failure } from "../../../worker/base/calls/outcome.ts";
import { digestOf, fingerprintOf, requireSameCall } from "../../../worker/base/calls/repeats.ts";
import type { Call, Outcome } from "../../../worker/base/protocol/wire.ts";

const KEPT = 1000;

interface KeyUse {
  fingerprint: string;
  outcome: Promise<Outcome> | undefined;
}

/**
 * Refuses an idempotency key that is reused for another call. The tab checks its receipts too, but has none for a call
 * that is under way, for one that only reads, or for a MAME tool.
 */
export class UsedKeys {
  /** Each use is stored under its id's digest, because a key can have any length. The oldest comes first. */
  readonly #uses = new Map<string, KeyUse>();

  /** `keepsOutcome` is for a call that no tab has a receipt for. A repeat then gets its first outcome from here. */
  async guard(
    id: string | undefined,
    call: Pick<Call, "tool" | "args">,
    run: () => Promise<Outcome>,
    keepsOutcome: boolean,
  ): Promise<Outcome> {
    if (id === undefined) return run();
    const [digest, fingerprint] = [digestOf(id), fingerprintOf(call)];
    const first = this.#uses.get(digest);
    if (first) {
      requireSameCall(first.fingerprint, fingerprint);
      return first.outcome ?? run();
    }
    const outcome = run().catch(failure);
    this.#uses.set(digest, { fingerprint, outcome: keepsOutcome ? outcome : undefined });
    keepNewest(this.#uses, KEPT);
    // The key of a call that failed is free for the corrected one. If it was applied after all, the tab has its receipt.
    if (!(await outcome).ok) this.#uses.delete(digest);
    return outcome;
  }
}
