/** `romPatch` op "revert", which puts the original's bytes back. */

import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { withEdits } from "../../engine/journal/differences.ts";
import { overlaps, withoutHooks } from "./claims.ts";
import { type RomPlaceRequest, RomPlaces } from "./places.ts";
import { WorkingCopy } from "./working-copy.ts";

const NO_RANGE = 'Give a place and a "length", or the place of a hook, or neither to revert everything.';

export async function revert(context: MachineContext, args: RomPlaceRequest) {
  const copy = await WorkingCopy.open(context.timeline);
  const { bytes: base } = copy.base;
  const places = new RomPlaces(copy);
  const place = places.find(args);
  if (!place && args.length === undefined) return copy.replace(context, base, { label: "revert" });
  if (!place) throw new CallError(NO_RANGE);
  const { offset } = place;
  const { length = 0 } = args;
  // Half of a hook would crash the game, so one that is touched goes whole.
  const range = { offset, length: length || 1 };
  const hooks = copy.claims.filter(
    (claim) => claim.hook && (overlaps(claim, range) || overlaps(claim.hook, range)),
  );
  if (length === 0 && hooks.length === 0) throw new CallError(NO_RANGE);
  places.checkUnbroken(place, Math.min(length, copy.bytes.length - offset), args.bank);
  const { bytes, claims } = withoutHooks(copy, hooks, base);
  const end = offset + length;
  // Bytes past the end of the base ROM can be reverted only by cutting them off.
  const size = end >= bytes.length ? Math.min(bytes.length, Math.max(offset, base.length)) : bytes.length;
  if (offset >= base.length && size === bytes.length && hooks.length === 0)
    throw new CallError(
      `The base ROM ends at ${formatAddress(base.length)}. To cut the working copy, give a "length" that reaches its end.`,
    );
  const reverted = withEdits(bytes, [{ offset, bytes: base.subarray(offset, Math.min(end, size)) }], size);
  const label = `revert at ${places.name(offset, place.address)}`;
  const removed = hooks.flatMap(({ hook }) => (hook ? formatAddress(hook.address) : []));
  return {
    removedHooks: removed.length > 0 ? removed : undefined,
    ...(await copy.replace(context, reverted, { label, claims })),
  };
}
