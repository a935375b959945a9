/** Handles a call that is sent again. An id stands for one call, and only that same call gets the stored result. */
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { CallError } from "../errors.ts";
import type { Call, Outcome } from "../protocol/wire.ts";

const DIGEST_BYTES = 16;
const UNCHECKED =
  "This is the result that an earlier romtab stored under this call's id, without its arguments. If this call is not a repeat of that one, it has not run: send it with a new id.";

export function digestOf(text: string): string {
  return bytesToHex(sha256(utf8ToBytes(text)).subarray(0, DIGEST_BYTES));
}

/** Leaves out nulls, as some clients send one for every argument that they leave out. */
function inKeyOrder(_: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const given = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(given.sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function fingerprintOf({ tool, args }: Pick<Call, "tool" | "args">): string {
  try {
    return digestOf(JSON.stringify([tool, args], inKeyOrder));
  } catch (error) {
    throw error instanceof RangeError ? new CallError("The arguments are nested too deeply.") : error;
  }
}

export function requireSameCall(firstFingerprint: string, fingerprint: string): void {
  if (firstFingerprint === fingerprint) return;
  throw new CallError(
    "This Idempotency-Key (or romtab/callId) was already used with another tool or other arguments, so this call has not run. Give each call a key of its own, and repeat one only to retry that call.",
    409,
  );
}

export function storedOutcome(
  first: { outcome: Outcome; fingerprint?: string },
  fingerprint: string,
): Outcome {
  const { outcome } = first;
  if (first.fingerprint !== undefined) requireSameCall(first.fingerprint, fingerprint);
  if (first.fingerprint !== undefined || !outcome.ok) return outcome;
  return {
    ...outcome,
    value: { ...outcome.value, notes: [UNCHECKED, ...[outcome.value.notes ?? []].flat()] },
  };
}
