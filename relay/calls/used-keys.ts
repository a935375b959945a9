import { failure } from "../../worker/calls/outcome.ts";
import { digestOf, fingerprintOf, requireSameCall } from "../../worker/calls/repeats.ts";
import type { Call, Outcome } from "../../worker/protocol/wire.ts";

const KEPT = 1000;

/**
 * Refuses a key that comes again with another call. The tab does so from its receipts, but those do not cover a call
 * that is under way, one that only reads, or a MAME tool.
 */
export class UsedKeys {
  /** By the id's digest, as a key can have any length. The oldest comes first. */
  readonly #fingerprints = new Map<string, string>();

  async guard(
    id: string | undefined,
    call: Pick<Call, "tool" | "args">,
    run: () => Promise<Outcome>,
  ): Promise<Outcome> {
    if (id === undefined) return run();
    const [digest, fingerprint] = [digestOf(id), fingerprintOf(call)];
    const first = this.#fingerprints.get(digest);
    if (first !== undefined) {
      requireSameCall(first, fingerprint);
      return run();
    }
    this.#fingerprints.set(digest, fingerprint);
    if (this.#fingerprints.size > KEPT)
      this.#fingerprints.delete(this.#fingerprints.keys().next().value as string);
    const outcome = await run().catch(failure);
    // The key of a call that failed is free for the corrected one. If it was applied after all, the tab has its receipt.
    if (!outcome.ok) this.#fingerprints.delete(digest);
    return outcome;
  }
}
