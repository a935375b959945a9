/** The space that hooks and moved strings have taken, which stays theirs even where its bytes look like padding. */

import { equalBytes } from "../../base/bytes.ts";
import type { Claim } from "../../engine/storage/records.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";

export function overlaps(a: Extent, b: Extent): boolean {
  return a.offset < b.offset + b.length && b.offset < a.offset + a.length;
}

export function bytesIn(rom: Uint8Array, { offset, length }: Extent): Uint8Array {
  return rom.subarray(offset, offset + length);
}

/** An edit frees the space that it reverts or cuts off. A hook whose jump it writes over is a hook no longer. */
export function claimsLeft(claims: Claim[], base: Uint8Array, rom: Uint8Array): Claim[] {
  return claims
    .filter((claim) => claim.offset < rom.length && !equalBytes(bytesIn(rom, claim), bytesIn(base, claim)))
    .map(({ hook, ...space }) =>
      hook && equalBytes(bytesIn(rom, hook), hook.jump) ? { ...space, hook } : space,
    );
}
