/** The space that hooks and moved strings have taken, which stays theirs even where its bytes look like padding. */

import { equalBytes } from "../../base/bytes.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Claim } from "../../engine/storage/records.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import type { CopyState } from "./edit-history.ts";

export function overlaps(a: Extent, b: Extent): boolean {
  return a.offset < b.offset + b.length && b.offset < a.offset + a.length;
}

/** The parts of an extent that are outside all of the holes. */
export function without(whole: Extent, holes: Extent[]): Extent[] {
  const parts: Extent[] = [];
  let from = whole.offset;
  const end = whole.offset + whole.length;
  for (const { offset, length } of holes
    .filter((hole) => overlaps(hole, whole))
    .sort((a, b) => a.offset - b.offset)) {
    if (offset > from) parts.push({ offset: from, length: offset - from });
    from = Math.max(from, offset + length);
  }
  return from < end ? [...parts, { offset: from, length: end - from }] : parts;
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

/** Takes hooks out whole, with any that were put in their code. Space that the ROM grew by becomes padding. */
export function withoutHooks({ bytes, claims }: CopyState, removed: Claim[], base: Uint8Array): CopyState {
  if (removed.length === 0) return { bytes, claims };
  const others = claims.filter((claim) => !removed.includes(claim));
  const nested = others.filter(({ hook }) => hook && removed.some((claim) => overlaps(claim, hook)));
  const rest = withoutHooks({ bytes, claims: others }, nested, base);
  const rom = rest.bytes.slice();
  for (const claim of removed) {
    rom.fill(0xff, claim.offset, claim.offset + claim.length);
    if (claim.offset < base.length) rom.set(bytesIn(base, claim), claim.offset);
    if (claim.hook) rom.set(claim.hook.displaced, claim.hook.offset);
  }
  return { bytes: rom, claims: rest.claims };
}

export function notesOnBrokenHooks(before: Claim[], after: Claim[]): string[] {
  return before.flatMap(({ offset, hook }) =>
    hook && after.some((claim) => claim.offset === offset && !claim.hook)
      ? `This wrote over the jump of the hook at ${formatAddress(hook.address)}, so the instructions that it displaced may no longer run. To remove a hook, use op "revert".`
      : [],
  );
}
